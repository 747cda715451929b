#include "stats/signs.h"

#include "core/types.h"
#include "numeric/nearest.h"

#define NEAR_ROWS 10
#define MOST_SIGNS (INT64_C(1) << 27) /* which bounds the work on very wide tables */
#define LEAST_ROWS 16

static retino_status standardise(retino_context *context, rt_arena *arena,
                                 const rt_correlations *correlations, rt_float_rows *rows) {
    const retino_moments *moments = correlations->moments;
    int64_t columns = correlations->count;
    int64_t affordable = RT_MAX(MOST_SIGNS / NEAR_ROWS / columns, LEAST_ROWS);
    int64_t count = RT_MIN(RT_MIN(moments->sample.count, RT_SAMPLE_ROWS), affordable);
    const void **sample = rt_row_sample_rows(context, arena, &moments->sample);
    double *line = RT_NEW(context, arena, double, moments->columns);
    float *values = RT_NEW_2D(context, arena, float, count, columns);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < count; row++) {
        rt_to_doubles(moments->type, sample[row], moments->columns, line);
        for (int32_t i = 0; i < columns; i++)
            values[row * columns + i] = rt_standardise(correlations, i, line);
    }
    *rows = (rt_float_rows){values, (int32_t)count, columns};
    return RETINO_OK;
}

static void take_signs(const float *row, const float *near, int64_t count, int8_t *restrict signs) {
    for (int64_t i = 0; i < count; i++)
        signs[i] = (int8_t)((row[i] > near[i]) - (row[i] < near[i]));
}

retino_status rt_sign_moments(retino_context *context, const rt_correlations *correlations,
                              retino_moments **moments) {
    retino_status status;
    rt_arena arena = {0};
    retino_source *source = NULL;
    rt_float_rows rows;
    *moments = NULL;
    RT_TRY(standardise(context, &arena, correlations, &rows));
    int32_t k = RT_MIN(NEAR_ROWS, rows.count - 1);
    int64_t pairs = (int64_t)rows.count * k;
    rt_ranked *near = RT_NEW(context, &arena, rt_ranked, pairs);
    int8_t *signs = RT_NEW_2D(context, &arena, int8_t, pairs, rows.dims);
    RT_TRY(arena.status);
    RT_TRY(rt_nearest_by_products(context, &rows, NULL, k, near));
    for (int64_t pair = 0; pair < pairs; pair++)
        take_signs(rows.values + pair / k * rows.dims, rows.values + near[pair].index * rows.dims,
                   rows.dims, signs + pair * rows.dims);
    RT_TRY(retino_source_from_memory(context, signs, RETINO_INT8, pairs, rows.dims, &source));
    RT_TRY(retino_moments_new(context, 0, moments));
    status = retino_moments_add(context, *moments, source, 0);
cleanup:
    retino_source_free(source);
    rt_arena_free(&arena);
    return status;
}
