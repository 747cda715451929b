/* The columns that vary, in an order that shuffling the table does not change. */
#include "core/random.h"
#include "core/types.h"
#include "numeric/ranking.h"
#include "stats/correlations.h"

#include <string.h>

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

retino_status rt_varying_columns(retino_context *context, const retino_moments *moments,
                                 int32_t *columns, int32_t *count) {
    retino_status status;
    rt_arena arena = {0};
    int64_t width = moments->columns;
    const void **rows = rt_row_sample_rows(context, &arena, &moments->sample);
    double *values = RT_NEW(context, &arena, double, width);
    uint64_t *prints = RT_NEW(context, &arena, uint64_t, width);
    rt_keyed *order = RT_NEW(context, &arena, rt_keyed, width);
    RT_TRY(arena.status);

    int64_t sampled = RT_MIN(moments->sample.count, RT_SAMPLE_ROWS);
    for (int64_t row = 0; row < sampled; row++) {
        rt_to_doubles(moments->type, rows[row], width, values);
        add_fingerprints(values, width, (uint64_t)row, prints);
    }
    /* The range tells apart columns that are zero in nearly every row. */
    add_fingerprints(moments->minimum, width, RT_SAMPLE_ROWS, prints);
    add_fingerprints(moments->maximum, width, RT_SAMPLE_ROWS + 1, prints);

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
    return rt_correlate(context, arena, moments, columns, count, correlations);
}
