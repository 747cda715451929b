/* From a source to an embedding model. */
#include "core/blas.h"
#include "core/shape.h"
#include "manifold/embedding/embed_options.h"
#include "manifold/embedding/embedding_model.h"
#include "manifold/methods/methods.h"
#include "manifold/point_search.h"
#include "manifold/quality.h"

typedef struct embedder {
    rt_arena arena;
    retino_source *source;
    rt_embed_input input;
    rt_space space;
    const rt_method *method;
    rt_embed_job job;
    rt_job_rows rows;
    int32_t *first_of, distinct;
    int32_t *point_of; /* by row */
} embedder;

/* Whether every two points have a distance. */
static bool is_measurable(const rt_points *points) {
    return rt_has_values(points) && !points->are_affinities;
}

/* Copies of a row would use up its neighbours, so the graph methods see each row once. */
static retino_status handle_duplicates(retino_context *context, embedder *self) {
    int32_t rows = self->input.points.count, count = 0;
    self->first_of = RT_NEW(context, &self->arena, int32_t, rows);
    self->point_of = RT_NEW(context, &self->arena, int32_t, rows);
    int32_t *kept = RT_NEW(context, &self->arena, int32_t, rows);
    RT_CHECK(self->arena.status);
    for (int32_t row = 0; row < rows; row++)
        self->first_of[row] = row;
    if (is_measurable(&self->input.points))
        RT_CHECK(rt_find_duplicates(context, &self->input.points, self->first_of, &self->distinct));
    if (self->distinct == 1)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: all %d rows are identical, so there is nothing to embed",
                       self->source->name, rows);
    bool merges = self->method->uses_neighbours;
    for (int32_t row = 0; row < rows; row++) {
        bool is_first = self->first_of[row] == row;
        /* The user's weights may tell duplicates apart. */
        self->point_of[row] =
            is_first || self->job.options.weights ? count : self->point_of[self->first_of[row]];
        if (is_first || !merges)
            kept[count++] = row;
    }
    if (count < rows)
        rt_note(context, RETINO_NOTE, "%d duplicate row%s: each gets the coordinates of its twin",
                rows - count, rt_plural(rows - count));
    rt_keep_points(&self->input.points, kept, count);
    if (rt_keeps_rows(self->method))
        rt_model_add_copy(context, self->job.model, "kept_rows", RT_ENTRY_ARRAY, RETINO_INT32,
                          rt_shape_1d(count), kept);
    return RETINO_OK;
}

static retino_status run_method(retino_context *context, embedder *self) {
    rt_embed_job *job = &self->job;
    rt_points *points = &self->input.points;
    self->space = rt_point_space(points);
    job->space = &self->space;
    job->unit = points->unit;
    job->options.radius /= points->unit;
    self->rows = (rt_job_rows){points, self->input.weights, self->input.gapped, self->first_of,
                               self->input.names};
    job->rows = &self->rows;
    return rt_run_embedding(context, job);
}

static void note_empty_axes(retino_context *context, const rt_embedding *embedding) {
    int used = 0;
    for (int64_t row = 0; row < embedding->count; row++)
        for (int axis = used; axis < embedding->dims; axis++)
            used = embedding->points[row * embedding->dims + axis] != 0 ? axis + 1 : used;
    int last = embedding->spectrum_length - 1;
    bool has_negative = last > 0 && embedding->spectrum[last] < -1e-6 * embedding->spectrum[0];
    if (used < embedding->dims)
        rt_note(context, RETINO_NOTE, "only %d of the %d axes are used, and the rest are zero: %s",
                used, embedding->dims,
                has_negative
                    ? "their eigenvalues are zero or negative, as no Euclidean space holds "
                      "these distances"
                    : "the points need no more");
}

static void add_recall(retino_context *context, const embedder *self) {
    if (self->input.recall > 0)
        rt_model_add_real(context, self->job.model, "neighbor_recall", self->input.recall);
}

static retino_status begin(retino_context *context, const retino_embed_options *given,
                           embedder *self) {
    rt_embed_job *job = &self->job;
    RT_CHECK(rt_options_adopt(context, retino_embed_option_set(), given, &job->options));
    RT_CHECK(rt_check_embed_options(context, &job->options));
    RT_CHECK(rt_blas_reserve(context));
    rt_begin_input(&job->options, &self->input);
    job->arena = &self->arena;
    job->model = rt_model_new(context);
    return job->model ? RETINO_OK : RETINO_NO_MEMORY;
}

static retino_status end(retino_status status, embedder *self, retino_model **model) {
    rt_table_free(&self->input.table);
    rt_arena_free(&self->arena);
    return rt_model_deliver(status, self->job.model, model);
}

retino_status retino_embed(retino_context *context, retino_source *source,
                           const retino_embed_options *given, retino_model **model) {
    retino_status status;
    embedder self = {.source = source};
    rt_embed_job *job = &self.job;
    RT_TRY(begin(context, given, &self));
    self.method = rt_find_method(job->options.method, rt_are_euclidean(&self.input.points));
    rt_model_add_text(context, job->model, "kind", "embedding");
    rt_model_add_text(context, job->model, "method", rt_embed_method_names[job->options.method]);
    RT_TRY(rt_read_input(context, source, self.method, job, &self.input));
    RT_TRY(handle_duplicates(context, &self));
    RT_TRY(run_method(context, &self));
    note_empty_axes(context, &job->embedding);
    add_recall(context, &self);
    if (is_measurable(&self.input.points))
        RT_TRY(rt_add_quality(context, &self.space, &job->embedding,
                              !self.method->uses_neighbours && !self.method->has_unit_axes,
                              job->options.distances ? 1 : source->columns, job->model));
    status = rt_store_embedding(context, self.method, job, source, &self.input, self.point_of);
cleanup:
    return end(status, &self, model);
}

retino_status retino_nearest_rows(retino_context *context, retino_source *source,
                                  const retino_embed_options *given, retino_model **model) {
    retino_status status;
    embedder self = {.source = source};
    rt_embed_job *job = &self.job;
    RT_TRY(begin(context, given, &self));
    RT_TRY(rt_read_input(context, source, NULL, job, &self.input));
    self.space = rt_point_space(&self.input.points);
    RT_TRY(rt_list_nearest(context, job->arena, &self.space, job->options.neighbors, &job->near));
    rt_note_neighbourhood(context, &self.space, &job->options, &job->near);
    retino_shape shape = rt_shape_2d(self.space.count, job->near.k);
    rt_model_add_text(context, job->model, "kind", "neighbors");
    add_recall(context, &self);
    int32_t *indices =
        rt_model_add(context, job->model, "indices", RT_ENTRY_ARRAY, RETINO_INT32, shape);
    double *distances =
        rt_model_add(context, job->model, "distances", RT_ENTRY_ARRAY, RETINO_FLOAT64, shape);
    RT_TRY(job->model->arena.status);
    for (int64_t i = 0; i < rt_shape_size(&shape); i++) {
        indices[i] = job->near.lists[i].index;
        distances[i] = job->near.lists[i].cost * self.input.points.unit;
    }
cleanup:
    return end(status, &self, model);
}
