#include "layout/columns/group_moments.h"

#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"

#include <string.h>

/* The groups' sums in the rows that the table's moments kept. */
typedef struct group_source {
    retino_source base;
    const rt_correlations *correlations;
    const int32_t *group_of;
    const float *weight;
    const void **rows;
    double *line;
} group_source;

static retino_status read_sums(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    const group_source *self = (group_source *)source;
    const rt_correlations *correlations = self->correlations;
    rows = RT_MIN(rows, rt_block_rows(rt_source_row_bytes(source)));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, sizeof(float)));
    for (int64_t row = 0; row < rows; row++) {
        float *sums = (float *)source->buffer.data + row * source->columns;
        memset(sums, 0, rt_source_row_bytes(source));
        rt_to_doubles(correlations->moments->type, self->rows[source->position + row],
                      correlations->moments->columns, self->line);
        for (int32_t a = 0; a < correlations->count; a++)
            sums[self->group_of[a]] +=
                self->weight[a] * rt_standardise(correlations, a, self->line);
    }
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

/* The covariance of two sums is the sum of their terms' covariances, so the rows that a tall table
 * did not keep count all the same. */
static retino_status sum_correlations(retino_context *context, const group_source *self,
                                      retino_moments *moments) {
    const rt_correlations *correlations = self->correlations;
    int64_t groups = moments->columns;
    RT_CHECK(rt_moments_expect_products(context, moments, correlations->rows));
    for (int32_t a = 0; a < correlations->count; a++) {
        RT_CHECK(rt_poll(context));
        double *products = moments->products + self->group_of[a] * groups;
        double scale = (double)correlations->rows * self->weight[a];
        for (int32_t b = 0; b < correlations->count; b++)
            if (self->group_of[b] <= self->group_of[a])
                products[self->group_of[b]] +=
                    scale * self->weight[b] * rt_correlation(correlations, a, b);
    }
    /* A group may vary only in rows that the sample lacks. */
    for (int64_t group = 0; group < groups; group++)
        if (moments->minimum[group] == moments->maximum[group])
            moments->maximum[group] += moments->products[group * groups + group] > 0;
    return RETINO_OK;
}

retino_status rt_group_moments(retino_context *context, const rt_correlations *correlations,
                               const int32_t *group_of, const float *weight, int32_t groups,
                               retino_moments **moments) {
    static const rt_source_kind kind = {.read = read_sums};
    const retino_moments *table = correlations->moments;
    *moments = NULL;
    group_source *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_shape row_shape = rt_shape_1d(groups);
    self->correlations = correlations;
    self->group_of = group_of;
    self->weight = weight;
    self->rows = rt_row_sample_rows(context, &self->base.arena, &table->sample);
    self->line = RT_NEW(context, &self->base.arena, double, table->columns);
    RT_TRY(self->base.arena.status);
    RT_TRY(
        rt_source_describe(context, &self->base, RETINO_FLOAT32, table->sample.count, &row_shape));
    RT_TRY(retino_moments_new(context, table->seed, moments));
    (*moments)->is_only_sample = table->sample.count < correlations->rows;
    RT_TRY(retino_moments_add(context, *moments, &self->base, 0));
    if ((*moments)->is_only_sample)
        status = sum_correlations(context, self, *moments);
cleanup:
    retino_source_free(&self->base);
    return status;
}
