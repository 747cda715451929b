#include "stats/spoilt/survey.h"

#include "core/sources/fill_values.h"

/* Remoteness is counted in bins of a quarter of an octave, from 1/4 to 2^30 spreads. */
#define BINS 128
#define BINS_PER_OCTAVE 4
#define LOWEST_OCTAVE (-2)

/* These let through all the honest tables of bench/, and Cauchy and log-normal noise. */
#define LEAST_BREAK 3 /* the ratio of a break's two ends */
#define SURPRISE 12   /* a power-law tail leaves such a break once in e^12 times */
#define TAIL 30       /* values below a break, from which the tail's weight is estimated */
#define LEAST_CELL 15 /* spreads */
#define LEAST_ROW 8   /* spreads, which an eighth of the row's cells must reach */
#define ROW_PARTS 8
#define MOST_SHARE 0.1 /* more than this beyond a break are a second population */

typedef struct tally {
    int64_t count;
    rt_cell worst;
} tally;

struct rt_survey {
    rt_fences *fences;
    double *scratch;
    int64_t rows[BINS];
    /* By the bin of the row, as which rows are spoilt is known only at the end. */
    tally cells[BINS][BINS];
    tally fills;
    rt_cell first_rows[BINS][RT_NAMED_ROWS];
};

/* The steps within an octave are even, so that a bin needs no logarithm. */
static int bin_of(double remoteness) {
    if (!(remoteness > 1.0 / (1 << -LOWEST_OCTAVE)))
        return 0;
    int exponent;
    double fraction = frexp(fmin(remoteness, 0x1p40), &exponent);
    int bin = (exponent - 1 - LOWEST_OCTAVE) * BINS_PER_OCTAVE +
              (int)((2 * fraction - 1) * BINS_PER_OCTAVE);
    return RT_MIN(bin, BINS - 1);
}

static double bin_start(int bin) {
    int octave = bin / BINS_PER_OCTAVE + LOWEST_OCTAVE;
    return bin < BINS ? ldexp(1 + (double)(bin % BINS_PER_OCTAVE) / BINS_PER_OCTAVE, octave)
                      : INFINITY;
}

/* A spike or two do not make a row remote. */
static double row_remoteness(const rt_fences *fences, const double *values, double *scratch) {
    int64_t count = 0;
    for (int64_t column = 0; column < fences->columns; column++)
        if (!isnan(values[column]) && !rt_is_missing(&fences->fills, column, values[column]))
            scratch[count++] = rt_remoteness(fences->bodies[column], values[column]);
    return count > 1 ? rt_select(scratch, count, count - RT_MAX(count / ROW_PARTS, 2)) : 0;
}

rt_survey *rt_survey_new(retino_context *context, rt_arena *arena, rt_fences *fences) {
    rt_survey *survey = RT_NEW(context, arena, rt_survey, 1);
    double *scratch = RT_NEW(context, arena, double, fences->columns);
    if (!survey || !scratch)
        return NULL;
    survey->fences = fences;
    survey->scratch = scratch;
    return survey;
}

static void add_tally(tally *sum, int64_t count, rt_cell worst) {
    sum->count += count;
    if (count > 0 && (sum->count == count || worst.remoteness > sum->worst.remoteness))
        sum->worst = worst;
}

static rt_cell count_cell(rt_survey *survey, int row_bin, int64_t row, int64_t column,
                          double value) {
    rt_cell cell = {row, column, value, rt_remoteness(survey->fences->bodies[column], value)};
    bool is_fill = rt_is_missing(&survey->fences->fills, column, value);
    add_tally(is_fill ? &survey->fills : &survey->cells[row_bin][bin_of(cell.remoteness)], 1, cell);
    cell.remoteness *= !is_fill;
    return cell;
}

void rt_survey_cell(rt_survey *survey, int64_t column, double value) {
    count_cell(survey, 0, -1, column, value);
}

void rt_survey_row(rt_survey *survey, int64_t row, const double *values) {
    int bin = bin_of(row_remoteness(survey->fences, values, survey->scratch));
    tally own = {0};
    for (int64_t column = 0; column < survey->fences->columns; column++)
        if (!isnan(values[column]))
            add_tally(&own, 1, count_cell(survey, bin, row, column, values[column]));
    if (survey->rows[bin] < RT_NAMED_ROWS)
        survey->first_rows[bin][survey->rows[bin]] = own.worst;
    survey->rows[bin]++;
}

/* Hill's estimate of 1 / the exponent of the tail that ends in bin `top`. */
static double tail_weight(const int64_t *counts, int top, int64_t wanted) {
    double sum = 0, taken = 0;
    int bin = top;
    for (; bin >= 0 && taken < (double)wanted; bin--) {
        double more = fmin((double)counts[bin], (double)wanted - taken);
        sum += more * (bin + 0.5);
        taken += more;
    }
    return (sum / taken - (bin + 1)) * M_LN2 / BINS_PER_OCTAVE;
}

/* The first bin beyond the lowest break, or BINS. In a power-law tail, the logarithm of the step
 * below the kth largest value is exponential, with a mean of the tail's weight over k. */
static int find_break(const int64_t *counts, double least) {
    int64_t total = 0, below = 0;
    for (int bin = 0; bin < BINS; bin++)
        total += counts[bin];
    for (int bin = 0, last = -1; bin < BINS; below += counts[bin++]) {
        if (counts[bin] == 0)
            continue;
        double beyond = (double)(total - below), ratio = bin_start(bin) / bin_start(last + 1);
        bool is_few = beyond <= fmax(MOST_SHARE * (double)total, 1);
        /* Those beyond may share one cause, so their number counts for less than it might. */
        if (last >= 0 && is_few && bin_start(bin) >= least && ratio >= LEAST_BREAK &&
            sqrt(beyond) * log(ratio) >=
                SURPRISE * tail_weight(counts, last, RT_MIN(TAIL, below / 4 + 1)))
            return bin;
        last = bin;
    }
    return BINS;
}

rt_findings rt_survey_finish(const rt_survey *survey) {
    rt_findings found = {.fills = survey->fills.count, .worst_fill = survey->fills.worst};
    int row_break = find_break(survey->rows, LEAST_ROW);
    for (int bin = BINS - 1; bin >= row_break; found.rows += survey->rows[bin--])
        for (int64_t i = 0; i < survey->rows[bin] && found.rows + i < RT_NAMED_ROWS; i++)
            found.worst_rows[found.rows + i] = survey->first_rows[bin][i];

    int64_t counts[BINS] = {0};
    tally spoilt = {0};
    for (int row_bin = 0; row_bin < row_break; row_bin++)
        for (int bin = 0; bin < BINS; bin++)
            counts[bin] += survey->cells[row_bin][bin].count;
    int cell_break = find_break(counts, LEAST_CELL);
    for (int row_bin = 0; row_bin < row_break; row_bin++)
        for (int bin = cell_break; bin < BINS; bin++)
            add_tally(&spoilt, survey->cells[row_bin][bin].count,
                      survey->cells[row_bin][bin].worst);
    found.cells = spoilt.count;
    found.worst_cell = spoilt.worst;
    survey->fences->row = bin_start(row_break);
    survey->fences->cell = bin_start(cell_break);
    return found;
}

void rt_blank_spoilt(const rt_fences *fences, double *values, double *scratch) {
    bool is_whole = isfinite(fences->row) && row_remoteness(fences, values, scratch) >= fences->row;
    for (int64_t column = 0; column < fences->columns; column++)
        if (is_whole || rt_is_missing(&fences->fills, column, values[column]) ||
            rt_remoteness(fences->bodies[column], values[column]) >= fences->cell)
            values[column] = NAN;
}
