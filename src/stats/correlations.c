#include "stats/correlations.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/source.h"
#include "core/types.h"
#include "numeric/ranking.h"
#include "stats/pairwise.h"

#include <string.h>

#define STRIP 64
#define MIN_SHARED 30

typedef struct correlation_job {
    rt_correlations *out;
    double *offset; /* tall route: from the moments' shift to the centre */
    const void **rows;
    double *scratch; /* wide route: STRIP x rows per worker */
} correlation_job;

/* Whole numbers stay whole, and every route and shift arrives at the same centre. */
static double whole_offset(double sum, int64_t rows) {
    return floor(sum / (double)rows + 0.5);
}

static double from_product(const rt_correlations *out, int32_t a, int32_t b, double product) {
    double rho =
        (product - out->sum[a] * out->sum[b] / (double)out->rows) * (out->scale[a] * out->scale[b]);
    return a == b ? 1 : RT_MAX(-1, RT_MIN(rho, 1));
}

static void set_spread(rt_correlations *out, int32_t a, double squares, double unit) {
    double spread = squares - out->sum[a] * out->sum[a] / fmax(out->counts[a], 1);
    bool varies = spread > 1e-300;
    out->scale[a] = varies ? 1 / sqrt(spread) : 0;
    out->deviation[a] = varies ? unit * sqrt(spread / out->counts[a]) : 0;
}

static double centred_product(const correlation_job *job, int32_t a, int32_t b) {
    const retino_moments *moments = job->out->moments;
    int64_t i = job->out->column[a], j = job->out->column[b];
    double d = job->offset[a], e = job->offset[b];
    return moments->products[RT_MAX(i, j) * moments->columns + RT_MIN(i, j)] -
           (d * moments->sum[j] + e * moments->sum[i]) + (double)moments->rows * (d * e);
}

static double tall_correlation(const correlation_job *job, int32_t a, int32_t b) {
    const rt_correlations *out = job->out;
    const retino_moments *moments = out->moments;
    if (!moments->gap_sums)
        return from_product(out, a, b, centred_product(job, a, b));
    int64_t i = out->column[a], j = out->column[b];
    double squares[] = {moments->products[i * moments->columns + i],
                        moments->products[j * moments->columns + j]};
    return rt_pair_correlation(rt_shared_sums(moments, i, j), out->min_shared, squares);
}

static void fill_matrix_tile(void *argument, int64_t pair, int worker) {
    (void)worker;
    const correlation_job *job = argument;
    rt_correlations *out = job->out;
    int64_t down, across, count = out->count;
    rt_triangle_pair(pair, &down, &across);
    for (int32_t a = (int32_t)down * STRIP; a < RT_MIN((down + 1) * STRIP, count); a++)
        for (int32_t b = (int32_t)across * STRIP; b < RT_MIN((across + 1) * STRIP, a); b++)
            out->matrix[a * count + b] = out->matrix[b * count + a] = tall_correlation(job, a, b);
}

static retino_status correlate_tall(retino_context *context, rt_arena *arena,
                                    rt_correlations *out) {
    const retino_moments *moments = out->moments;
    correlation_job job = {.out = out, .offset = RT_NEW(context, arena, double, out->count)};
    if (!out->matrix)
        out->matrix = RT_NEW_2D(context, arena, double, out->count, out->count);
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < out->count; a++) {
        int32_t column = out->column[a];
        out->counts[a] = rt_shared_sums(moments, column, column).rows;
        job.offset[a] = moments->gap_sums ? 0 : whole_offset(moments->sum[column], out->rows);
        out->sum[a] = moments->sum[column] - (double)out->rows * job.offset[a];
        out->mean[a] =
            (moments->shift[column] + job.offset[a]) + out->sum[a] / fmax(out->counts[a], 1);
        set_spread(out, a, centred_product(&job, a, a), 1);
    }
    RT_CHECK(rt_parallel(context, rt_triangle_size(rt_ceil_div(out->count, STRIP)),
                         fill_matrix_tile, &job));
    /* Last, as the matrix may be the products, whose diagonal every pair with gaps reads. */
    for (int64_t a = 0; a < out->count; a++)
        out->matrix[a * out->count + a] = 1;
    return RETINO_OK;
}

static double signal_product(const rt_correlations *out, int32_t a, int32_t b) {
    enum {
        LANES = 8
    };
    const float *left = rt_signal(out, a), *right = rt_signal(out, b);
    double lanes[LANES] = {0}, total = 0;
    int64_t row = 0;
    for (; row + LANES <= out->rows; row += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += (double)left[row + lane] * right[row + lane];
    for (; row < out->rows; row++)
        total += (double)left[row] * right[row];
    for (int lane = 0; lane < LANES; lane++)
        total += lanes[lane];
    return total;
}

static double gapped_correlation(const rt_correlations *out, int32_t a, int32_t b) {
    rt_pair_sums sums = {0};
    int64_t i = out->slot[a] * out->rows, j = out->slot[b] * out->rows;
    for (int64_t end = i + out->rows; i < end; i++, j++) {
        double both = !(out->is_gap[i] | out->is_gap[j]), x = both * out->signals[i],
               y = both * out->signals[j];
        sums = (rt_pair_sums){sums.rows + both,
                              sums.product + x * y,
                              {sums.sum[0] + x, sums.sum[1] + y},
                              {sums.squares[0] + x * x, sums.squares[1] + y * y}};
    }
    return rt_pair_correlation(sums, out->min_shared, sums.squares);
}

double rt_signal_correlation(const rt_correlations *correlations, int32_t a, int32_t b) {
    if (correlations->is_gap && a != b)
        return gapped_correlation(correlations, a, b);
    return from_product(correlations, a, b, signal_product(correlations, a, b));
}

double rt_shared_rows(const rt_correlations *correlations, int32_t a, int32_t b) {
    const retino_moments *moments = correlations->moments;
    int64_t rows = correlations->rows, lost = 0;
    if (moments->gap_sums)
        return rt_shared_sums(moments, correlations->column[a], correlations->column[b]).rows;
    for (int64_t row = 0; correlations->is_gap && row < rows; row++)
        lost += correlations->is_gap[correlations->slot[a] * rows + row] |
                correlations->is_gap[correlations->slot[b] * rows + row];
    return (double)(rows - lost);
}

/* Gaps get the mean of the other values, and so hardly count in sums about it. */
static void cover_gaps(rt_correlations *out, int32_t a, double *values) {
    double mean = 0;
    out->counts[a] = 0;
    for (int64_t row = 0; row < out->rows; row++)
        if (!isnan(values[row]))
            mean += (values[row] - mean) / ++out->counts[a];
    for (int64_t row = 0; row < out->rows; row++) {
        out->is_gap[a * out->rows + row] = isnan(values[row]);
        values[row] = isnan(values[row]) ? mean : values[row];
    }
}

/* Scaling by a power of two is exact, and brings any column into the range of a float. */
static void make_signal(rt_correlations *out, int32_t a, double *values) {
    out->counts[a] = (double)out->rows;
    if (out->is_gap)
        cover_gaps(out, a, values);
    double sum = 0, reach = 0;
    bool whole = !out->is_gap;
    for (int64_t row = 0; row < out->rows; row++) {
        sum += values[row] - values[0];
        reach = RT_MAX(reach, fabs(values[row] - values[0]));
        whole = whole && fabs(values[row]) < 0x1p53 && values[row] == (double)(int64_t)values[row];
    }
    double centre = values[0] + (whole ? whole_offset(sum, out->rows) : sum / (double)out->rows);
    double unit = reach > 1e-150 ? ldexp(1, ilogb(reach)) : 1, per_unit = 1 / unit;
    float *signal = out->signals + a * out->rows;
    for (int64_t row = 0; row < out->rows; row++) {
        signal[row] = (float)((values[row] - centre) * per_unit);
        out->sum[a] += signal[row];
    }
    out->mean[a] = centre + unit * (out->sum[a] / (double)out->rows);
    set_spread(out, a, signal_product(out, a, a), unit);
}

static void make_signal_strip(void *argument, int64_t strip, int worker) {
    const correlation_job *job = argument;
    rt_correlations *out = job->out;
    retino_type type = out->moments->type;
    int32_t first = (int32_t)strip * STRIP, width = RT_MIN(STRIP, out->count - first);
    double *values = job->scratch + (int64_t)worker * STRIP * out->rows;
    for (int64_t row = 0; row < out->rows; row++) {
        long double elements[STRIP];
        double line[STRIP];
        rt_gather(job->rows[row], out->column + first, width, retino_type_size(type), NULL,
                  elements);
        rt_to_doubles(type, elements, width, line);
        for (int32_t i = 0; i < width; i++)
            values[i * out->rows + row] = line[i];
    }
    for (int32_t i = 0; i < width; i++)
        make_signal(out, first + i, values + i * out->rows);
}

static retino_status correlate_wide(retino_context *context, rt_arena *arena,
                                    rt_correlations *out) {
    correlation_job job = {
        .out = out,
        .rows = rt_row_sample_rows(context, arena, &out->moments->sample),
        .scratch = RT_NEW_2D(context, arena, double, (int64_t)context->threads *STRIP, out->rows)};
    out->signals = RT_NEW_2D(context, arena, float, out->count, out->rows);
    if (out->moments->has_gaps)
        out->is_gap = RT_NEW_2D(context, arena, bool, out->count, out->rows);
    RT_CHECK(arena->status);
    return rt_parallel(context, rt_ceil_div(out->count, STRIP), make_signal_strip, &job);
}

static void count_shared_rows(rt_correlations *out) {
    double present = 0, rows = (double)out->rows;
    for (int32_t a = 0; a < out->count; a++)
        present += out->counts[a];
    present /= RT_MAX(out->count, 1);
    out->shared_rows = out->moments->has_gaps ? present * present / rows : rows;
}

/* The tall route fills `matrix` when there is one. */
static retino_status correlate(retino_context *context, rt_arena *arena,
                               const retino_moments *moments, const int32_t *columns, int32_t count,
                               double *matrix, rt_correlations *out) {
    int32_t *in_turn = RT_NEW(context, arena, int32_t, count);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < count; column++)
        in_turn[column] = column;
    *out = (rt_correlations){.moments = moments,
                             .rows = moments->products ? moments->rows : moments->sample.count,
                             .count = count,
                             .column = columns ? columns : in_turn,
                             .slot = in_turn,
                             .slots = count,
                             .mean = RT_NEW(context, arena, double, count),
                             .deviation = RT_NEW(context, arena, double, count),
                             .counts = RT_NEW(context, arena, double, count),
                             .sum = RT_NEW(context, arena, double, count),
                             .scale = RT_NEW(context, arena, double, count)};
    RT_CHECK(arena->status);
    out->per_row = 1 / (double)out->rows;
    out->min_shared = moments->min_shared > 0 ? moments->min_shared
                                              : RT_MAX(RT_MIN(MIN_SHARED, out->rows / 2), 2);
    out->matrix = moments->products ? matrix : NULL;
    RT_CHECK((moments->products ? correlate_tall : correlate_wide)(context, arena, out));
    count_shared_rows(out);
    return RETINO_OK;
}

retino_status rt_correlate(retino_context *context, rt_arena *arena, const retino_moments *moments,
                           const int32_t *columns, int32_t count, rt_correlations *correlations) {
    RT_CHECK(rt_blas_reserve(context)); /* for all that is done with the correlations */
    return correlate(context, arena, moments, columns, count, NULL, correlations);
}

retino_status rt_correlate_in_place(retino_context *context, rt_arena *arena,
                                    retino_moments *moments, rt_correlations *correlations) {
    RT_CHECK(rt_blas_reserve(context));
    return correlate(context, arena, moments, NULL, (int32_t)moments->columns, moments->products,
                     correlations);
}

retino_status rt_narrow_correlations(retino_context *context, rt_arena *arena,
                                     const rt_correlations *whole, const bool *is_kept,
                                     rt_correlations *narrow) {
    int32_t *column = RT_NEW(context, arena, int32_t, whole->count);
    int32_t *slot = RT_NEW(context, arena, int32_t, whole->count);
    const double *from[] = {whole->mean, whole->deviation, whole->sum, whole->scale, whole->counts};
    double **to[] = {&narrow->mean, &narrow->deviation, &narrow->sum, &narrow->scale,
                     &narrow->counts};
    *narrow = *whole;
    for (int i = 0; i < RT_COUNT_OF(to); i++)
        *to[i] = RT_NEW(context, arena, double, whole->count);
    RT_CHECK(arena->status);
    narrow->column = column;
    narrow->slot = slot;
    narrow->count = 0;
    for (int32_t a = 0; a < whole->count; a++) {
        if (!is_kept[whole->column[a]])
            continue;
        for (int i = 0; i < RT_COUNT_OF(to); i++)
            (*to[i])[narrow->count] = from[i][a];
        column[narrow->count] = whole->column[a];
        slot[narrow->count++] = whole->slot[a];
    }
    count_shared_rows(narrow);
    return RETINO_OK;
}

int32_t *rt_index_columns(retino_context *context, rt_arena *arena, const rt_correlations *some) {
    int32_t *index = RT_NEW(context, arena, int32_t, some->moments->columns);
    if (!index)
        return NULL;
    memset(index, -1, sizeof *index * (size_t)some->moments->columns);
    for (int32_t a = 0; a < some->count; a++)
        index[some->column[a]] = a;
    return index;
}

static void fill_matrix_row(void *argument, int64_t a, int worker) {
    (void)worker;
    rt_correlations *out = argument;
    for (int32_t b = 0; b <= a; b++)
        out->matrix[a * out->count + b] = out->matrix[(int64_t)b * out->count + a] =
            rt_signal_correlation(out, (int32_t)a, b);
}

retino_status rt_fill_matrix(retino_context *context, const retino_moments *moments,
                             double *matrix) {
    if (moments->rows < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " row%s; correlations need at least 2", moments->name,
                       moments->rows, rt_plural(moments->rows));
    retino_status status;
    rt_arena arena = {0};
    int32_t count = (int32_t)moments->columns;
    rt_correlations correlations;
    RT_TRY(correlate(context, &arena, moments, NULL, count, matrix, &correlations));
    if (correlations.rows < moments->rows)
        rt_note(context, RETINO_WARNING,
                "the memory budget holds a sample of %" PRId64 " of the %" PRId64
                " rows; raise --memory to use more",
                correlations.rows, moments->rows);
    if (correlations.signals) {
        correlations.matrix = matrix;
        status = rt_parallel_stage(context, "correlating", count, fill_matrix_row, &correlations);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
