/* The columns that vary, in an order that shuffling the table does not change. */
#include "core/pool.h"
#include "core/random.h"
#include "core/types.h"
#include "numeric/pivot_tree.h"
#include "numeric/ranking.h"
#include "stats/sketch.h"
#include "stats/sparse_sums.h"

#include <string.h>

#define STRIP 1024

typedef struct fingerprint_job {
    const retino_moments *moments;
    const void **rows;
    uint64_t *prints;
} fingerprint_job;

/* Mixes each value's bits by a multiplier of its row. Sums wrap, so any order gives the same. */
static void add_fingerprints(const double *values, int64_t count, uint64_t row_key,
                             uint64_t *prints) {
    uint64_t multiplier = rt_scramble(row_key) | 1;
    for (int64_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        prints[i] += (bits ^ (bits >> 32)) * multiplier;
    }
}

static void fingerprint_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    const fingerprint_job *job = argument;
    const retino_moments *moments = job->moments;
    int64_t first = strip * STRIP, width = RT_MIN(STRIP, moments->columns - first);
    size_t offset = (size_t)first * retino_type_size(moments->type);
    uint64_t *prints = job->prints + first;
    double values[STRIP];
    for (int64_t row = 0; row < RT_MIN(moments->sample.count, RT_SAMPLE_ROWS); row++) {
        rt_to_doubles(moments->type, (const char *)job->rows[row] + offset, width, values);
        add_fingerprints(values, width, (uint64_t)row, prints);
    }
    /* The range tells apart columns that are zero in nearly every row. */
    add_fingerprints(moments->minimum + first, width, RT_SAMPLE_ROWS, prints);
    add_fingerprints(moments->maximum + first, width, RT_SAMPLE_ROWS + 1, prints);
    for (int64_t i = 0; moments->sparse && i < width; i++)
        prints[i] += moments->sparse->each[first + i].print;
}

retino_status rt_varying_columns(retino_context *context, const retino_moments *moments,
                                 int32_t *columns, int32_t *count) {
    retino_status status;
    rt_arena arena = {0};
    int64_t width = moments->columns;
    const void **rows = rt_row_sample_rows(context, &arena, &moments->sample);
    uint64_t *prints = RT_NEW(context, &arena, uint64_t, width);
    rt_keyed *order = RT_NEW(context, &arena, rt_keyed, width);
    RT_TRY(arena.status);
    RT_TRY(rt_parallel(context, rt_ceil_div(width, STRIP), fingerprint_strip,
                       &(fingerprint_job){moments, rows, prints}));
    *count = 0;
    for (int64_t column = 0; column < width; column++)
        if (moments->minimum[column] < moments->maximum[column])
            order[(*count)++] = (rt_keyed){rt_scramble(prints[column]), column};
    rt_sort_keyed(order, *count);
    for (int32_t i = 0; i < *count; i++)
        columns[i] = (int32_t)order[i].index;
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* A pivot tree puts like columns together. */
static retino_status order_locally(retino_context *context, const retino_moments *moments,
                                   int32_t *columns, int32_t count) {
    retino_status status;
    rt_arena arena = {0};
    rt_correlations hashed;
    rt_byte_vectors sketch;
    rt_pivot_tree tree;
    RT_TRY(rt_correlate(context, &arena, moments, columns, count, &hashed));
    RT_TRY(rt_sketch_columns(context, &arena, &hashed, &sketch));
    RT_TRY(rt_grow_pivot_tree(context, &arena, &sketch, 0, &tree));
    for (int32_t place = 0; place < count; place++)
        tree.order[place] = columns[tree.order[place]];
    memcpy(columns, tree.order, sizeof *columns * (size_t)count);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_correlate_varying(retino_context *context, rt_arena *arena,
                                   const retino_moments *moments, rt_correlations *correlations) {
    if (moments->rows < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " row%s; columns are placed by how they vary from row to "
                       "row, which takes at least 2 and works well from about 50",
                       moments->name, moments->rows, rt_plural(moments->rows));
    int32_t count, *columns = RT_NEW(context, arena, int32_t, moments->columns);
    RT_CHECK(arena->status);
    RT_CHECK(rt_varying_columns(context, moments, columns, &count));
    if (count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: every column is constant or empty, so nothing tells where they lie",
                       moments->name);
    bool is_local = rt_is_worth_sketching(moments, count);
    if (is_local)
        RT_CHECK(order_locally(context, moments, columns, count));
    RT_CHECK(rt_correlate(context, arena, moments, columns, count, correlations));
    correlations->is_in_local_order = is_local;
    return RETINO_OK;
}
