#include "layout/columns/group_moments.h"

#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"

#include <string.h>

/* The groups' sums in the rows that the table's moments kept. */
typedef struct group_source {
    retino_source base;
    const rt_correlations *correlations;
    const rt_edge *terms, *end;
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
        for (const rt_edge *term = self->terms; term < self->end; term++)
            sums[term->to] += term->weight * rt_standardise(correlations, term->from, self->line);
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
    for (const rt_edge *a = self->terms; a < self->end; a++) {
        RT_CHECK(rt_poll(context));
        double *products = moments->products + a->to * groups;
        double scale = (double)correlations->rows * a->weight;
        for (const rt_edge *b = self->terms; b < self->end; b++)
            if (b->to <= a->to)
                products[b->to] +=
                    scale * b->weight * rt_correlation(correlations, a->from, b->from);
    }
    /* A group may vary only in rows that the sample lacks. */
    for (int64_t group = 0; group < groups; group++)
        if (moments->minimum[group] == moments->maximum[group])
            moments->maximum[group] += moments->products[group * groups + group] > 0;
    return RETINO_OK;
}

retino_status rt_sum_moments(retino_context *context, const rt_correlations *correlations,
                             const rt_edge *terms, int64_t count, int32_t sums,
                             retino_moments **moments) {
    static const rt_source_kind kind = {.read = read_sums};
    const retino_moments *table = correlations->moments;
    *moments = NULL;
    group_source *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_shape row_shape = rt_shape_1d(sums);
    self->correlations = correlations;
    self->terms = terms;
    self->end = terms + count;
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

retino_status rt_group_moments(retino_context *context, const rt_correlations *correlations,
                               const int32_t *group_of, const float *weight, int32_t groups,
                               retino_moments **moments) {
    retino_status status;
    rt_arena arena = {0};
    rt_edge *terms = RT_NEW(context, &arena, rt_edge, correlations->count);
    *moments = NULL;
    RT_TRY(arena.status);
    for (int32_t a = 0; a < correlations->count; a++)
        terms[a] = (rt_edge){a, group_of[a], weight[a]};
    status = rt_sum_moments(context, correlations, terms, correlations->count, groups, moments);
cleanup:
    rt_arena_free(&arena);
    return status;
}
