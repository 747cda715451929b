#include "stats/partners/signs.h"

#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"
#include "stats/partners/near_rows.h"

#define NEAR_ROWS 10
#define MOST_SIGNS (INT64_C(1) << 27) /* which bounds the work on very wide tables */
#define LEAST_ROWS 16
#define BLOCK_ROWS 512

/* One row of signs for each sampled row and each of its k near rows. */
typedef struct sign_source {
    retino_source base;
    const rt_correlations *correlations;
    const void **sample;
    int32_t k;
    rt_ranked *near;
    double *row, *other;
    int8_t *signs; /* for all the table's columns */
} sign_source;

static retino_status read_signs(retino_context *context, retino_source *source, int64_t rows,
                                rt_block *block) {
    sign_source *self = (sign_source *)source;
    const retino_moments *moments = self->correlations->moments;
    int64_t columns = moments->columns;
    rows = RT_MIN(rows, BLOCK_ROWS);
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, 1));
    for (int64_t i = 0, pair = source->position; i < rows; i++, pair++) {
        if (pair % self->k == 0)
            rt_to_doubles(moments->type, self->sample[pair / self->k], columns, self->row);
        rt_to_doubles(moments->type, self->sample[self->near[pair].index], columns, self->other);
        const double *row = self->row, *other = self->other;
        int8_t *signs = self->signs;
        for (int64_t column = 0; column < columns; column++)
            signs[column] = (int8_t)((row[column] > other[column]) - (row[column] < other[column]));
        rt_gather(signs, self->correlations->column, source->columns, 1, NULL,
                  (char *)source->buffer.data + i * source->columns);
    }
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static const rt_source_kind sign_kind = {.read = read_signs};

static retino_status find_near_rows(retino_context *context, sign_source *self, int32_t count) {
    rt_arena arena = {0};
    rt_float_rows rows;
    retino_status status =
        rt_find_near_rows(context, &arena, self->correlations, count, self->k, self->near, &rows);
    rt_arena_free(&arena);
    return status;
}

retino_status rt_sign_moments(retino_context *context, const rt_correlations *correlations,
                              retino_moments **moments) {
    *moments = NULL;
    sign_source *self = rt_source_new(context, &sign_kind, sizeof *self, "the signs");
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    rt_arena *arena = &self->base.arena;
    const retino_moments *table = correlations->moments;
    int64_t affordable = RT_MAX(MOST_SIGNS / NEAR_ROWS / correlations->count, LEAST_ROWS);
    int32_t count = (int32_t)RT_MIN(RT_MIN(table->sample.count, RT_SAMPLE_ROWS), affordable);
    self->correlations = correlations;
    self->sample = rt_row_sample_rows(context, arena, &table->sample);
    self->k = RT_MIN(NEAR_ROWS, count - 1);
    self->near = RT_NEW_2D(context, arena, rt_ranked, count, self->k);
    self->row = RT_NEW(context, arena, double, table->columns);
    self->other = RT_NEW(context, arena, double, table->columns);
    self->signs = RT_NEW(context, arena, int8_t, table->columns);
    RT_TRY(arena->status);
    RT_TRY(find_near_rows(context, self, count));
    retino_shape row_shape = rt_shape_1d(correlations->count);
    RT_TRY(rt_source_describe(context, &self->base, RETINO_INT8, (int64_t)count * self->k,
                              &row_shape));
    RT_TRY(retino_moments_new(context, 0, moments));
    (*moments)->sample_rows = 1;
    status = retino_moments_add(context, *moments, &self->base, 0);
cleanup:
    retino_source_free(&self->base);
    return status;
}
