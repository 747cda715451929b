#include "stats/correlations.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/source.h"
#include "core/types.h"
#include "numeric/ranking.h"
#include "stats/pairwise.h"
#include "stats/sparse_sums.h"

#include <string.h>

#define STRIP 64
#define MIN_SHARED 30

typedef struct correlation_job {
    rt_correlations *out;
    double *offset; /* from the moments' shift to the centre */
} correlation_job;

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
        job.offset[a] = moments->gap_sums ? 0 : rt_whole_mean(moments->sum[column], out->rows);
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

static double gapped_correlation(const rt_correlations *out, int32_t a, int32_t b) {
    rt_pair_sums sums = {0};
    const rt_signals *signals = &out->signals;
    int64_t i = out->slot[a], j = out->slot[b];
    const float *left = (const float *)signals->values + i * signals->length,
                *right = (const float *)signals->values + j * signals->length;
    for (int64_t row = 0; row < out->rows; row++) {
        double both =
            !(signals->is_gap[i * out->rows + row] | signals->is_gap[j * out->rows + row]);
        double x = both * left[row], y = both * right[row];
        sums = (rt_pair_sums){sums.rows + both,
                              sums.product + x * y,
                              {sums.sum[0] + x, sums.sum[1] + y},
                              {sums.squares[0] + x * x, sums.squares[1] + y * y}};
    }
    return rt_pair_correlation(sums, out->min_shared, sums.squares);
}

double rt_signal_correlation(const rt_correlations *correlations, int32_t a, int32_t b) {
    const rt_sparse_sums *sparse = correlations->moments->sparse;
    if (sparse)
        return a == b ? 1
                      : rt_sparse_correlation(sparse, correlations->column[a],
                                              correlations->column[b]);
    if (correlations->signals.is_gap && a != b)
        return gapped_correlation(correlations, a, b);
    return from_product(
        correlations, a, b,
        rt_signal_product(&correlations->signals, correlations->slot[a], correlations->slot[b]));
}

double rt_shared_rows(const rt_correlations *correlations, int32_t a, int32_t b) {
    const retino_moments *moments = correlations->moments;
    int64_t rows = correlations->rows, lost = 0;
    if (moments->gap_sums)
        return rt_shared_sums(moments, correlations->column[a], correlations->column[b]).rows;
    for (int64_t row = 0; correlations->signals.is_gap && row < rows; row++)
        lost += correlations->signals.is_gap[correlations->slot[a] * rows + row] |
                correlations->signals.is_gap[correlations->slot[b] * rows + row];
    return (double)(rows - lost);
}

static retino_status correlate_wide(retino_context *context, rt_arena *arena,
                                    rt_correlations *out) {
    retino_status status;
    rt_arena scratch = {0};
    const int32_t *slot_of = rt_index_columns(context, &scratch, out);
    rt_signal_sums *sums = RT_NEW(context, &scratch, rt_signal_sums, out->count);
    RT_TRY(scratch.status);
    RT_TRY(rt_make_signals(context, arena, out->moments, slot_of, out->count, &out->signals, sums));
    for (int32_t a = 0; a < out->count; a++) {
        out->counts[a] = sums[a].count;
        out->sum[a] = sums[a].sum;
        out->mean[a] = sums[a].centre + sums[a].unit * (sums[a].sum / (double)out->rows);
        set_spread(out, a, sums[a].squares, sums[a].unit);
    }
cleanup:
    rt_arena_free(&scratch);
    return status;
}

static void correlate_sparse(rt_correlations *out) {
    for (int32_t a = 0; a < out->count; a++) {
        const rt_sparse_column *own = &out->moments->sparse->each[out->column[a]];
        out->counts[a] = (double)out->rows;
        out->mean[a] = own->mean;
        set_spread(out, a, own->spread, 1);
    }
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
                             .rows = moments->products || moments->sparse ? moments->rows
                                                                          : moments->sample.count,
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
    if (moments->sparse)
        correlate_sparse(out);
    else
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
    int32_t kept = 0;
    while (kept < whole->count && is_kept[whole->column[kept]])
        kept++;
    *narrow = *whole;
    if (kept == whole->count) {
        count_shared_rows(narrow);
        return RETINO_OK;
    }
    int32_t *column = RT_NEW(context, arena, int32_t, whole->count);
    int32_t *slot = RT_NEW(context, arena, int32_t, whole->count);
    const double *from[] = {whole->mean, whole->deviation, whole->sum, whole->scale, whole->counts};
    double **to[] = {&narrow->mean, &narrow->deviation, &narrow->sum, &narrow->scale,
                     &narrow->counts};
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
    if (correlations.signals.values) {
        correlations.matrix = matrix;
        status = rt_parallel_stage(context, "correlating", count, fill_matrix_row, &correlations);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
