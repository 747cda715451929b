#include "stats/partners/near_rows.h"

#include "core/types.h"

retino_status rt_find_near_rows(retino_context *context, rt_arena *arena,
                                const rt_correlations *correlations, int32_t count, int32_t k,
                                rt_ranked *near, rt_float_rows *rows) {
    const retino_moments *moments = correlations->moments;
    int64_t columns = correlations->count;
    const void **sample = rt_row_sample_rows(context, arena, &moments->sample);
    double *line = RT_NEW(context, arena, double, moments->columns);
    float *values = RT_NEW_2D(context, arena, float, count, columns);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < count; row++) {
        rt_to_doubles(moments->type, sample[row], moments->columns, line);
        for (int32_t i = 0; i < columns; i++)
            values[row * columns + i] = rt_standardise(correlations, i, line);
    }
    *rows = (rt_float_rows){values, count, columns};
    return rt_nearest_by_products(context, rows, NULL, k, near);
}
