/* From a source to an embedding model. */
#include "core/blas.h"
#include "core/random.h"
#include "core/shape.h"
#include "manifold/embedding/comparison.h"
#include "manifold/embedding/embed_options.h"
#include "manifold/embedding/embedding_model.h"
#include "manifold/embedding/placer.h"
#include "manifold/methods/methods.h"
#include "manifold/point_search.h"
#include "manifold/quality.h"

#include <stdio.h>
#include <string.h>

typedef struct embedder {
    rt_arena arena;
    retino_source *source;
    rt_embed_input input;
    rt_space space;
    const rt_method *method;
    rt_embed_job job;
    rt_job_rows rows;
    int32_t *first_of, distinct;
    int32_t *point_of, *row_of; /* each row's point, and each point's first row */
    rt_points fitted;           /* all the points, or a sample */
    int32_t *fitted_of;         /* by row; 0 for one that is left to be placed */
    int32_t *kept;              /* the fitted points' rows */
    bool *is_fitted;            /* by point; NULL where all are */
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
    int32_t *kept = self->row_of = RT_NEW(context, &self->arena, int32_t, rows);
    RT_CHECK(self->arena.status);
    for (int32_t row = 0; row < rows; row++)
        self->first_of[row] = row;
    if (is_measurable(&self->input.points))
        RT_CHECK(rt_find_duplicates(context, &self->input.points, self->first_of, &self->distinct));
    if (self->distinct == 1 &&
        !(self->job.options.start && self->method->placement == RT_PLACE_BY_FORCES))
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
    return RETINO_OK;
}

static retino_status choose_fitted(retino_context *context, embedder *self) {
    const rt_points *points = &self->input.points;
    int32_t count = (int32_t)rt_fitted_count(&self->job.options, points->count),
            *kept = self->row_of;
    int64_t rows = self->input.table.rows;
    self->fitted = *points;
    self->fitted_of = self->point_of;
    if (count < points->count) {
        int32_t *chosen = RT_NEW(context, &self->arena, int32_t, count);
        int32_t *number_of = RT_NEW(context, &self->arena, int32_t, points->count);
        kept = RT_NEW(context, &self->arena, int32_t, count);
        self->fitted_of = RT_NEW(context, &self->arena, int32_t, rows);
        self->is_fitted = RT_NEW(context, &self->arena, bool, points->count);
        RT_CHECK(self->arena.status);
        rt_random random = rt_random_stream((uint64_t)self->job.options.seed, 4);
        for (int32_t point = 0, taken = 0; point < points->count; point++) {
            self->is_fitted[point] =
                rt_random_below(&random, points->count - point) < count - taken;
            if (self->is_fitted[point]) {
                kept[taken] = self->row_of[point];
                chosen[number_of[point] = taken++] = point;
            }
        }
        for (int64_t row = 0; row < rows; row++)
            self->fitted_of[row] = number_of[self->point_of[row]];
        RT_CHECK(rt_choose_points(context, &self->arena, points, chosen, count, &self->fitted));
    }
    self->kept = kept;
    if (rt_keeps_rows(self->method))
        rt_model_add_copy(context, self->job.model, "kept_rows", RT_ENTRY_ARRAY, RETINO_INT32,
                          rt_shape_1d(self->fitted.count), kept);
    return RETINO_OK;
}

static double *stored_points(const embedder *self) {
    return rt_model_find(self->job.model, "points", RETINO_FLOAT64,
                         rt_shape_2d(self->input.table.rows, self->job.embedding.dims));
}

/* A fitted row finds itself, and so keeps its coordinates. */
static retino_status place_all_rows(retino_context *context, const embedder *self) {
    retino_status status;
    rt_arena arena = {0};
    rt_placer placer = {0};
    const rt_points *points = &self->input.points;
    int64_t rows = self->input.table.rows, dims = self->job.embedding.dims, width = points->dims;
    RT_TRY(rt_open_embedding(context, self->job.model, &placer.model));
    RT_TRY(rt_placer_prepare(context, &arena, &placer));
    int64_t block = rt_placer_block(&placer);
    double *values = RT_NEW_2D(context, &arena, double, block, width);
    double *placed = RT_NEW_2D(context, &arena, double, rows, dims);
    RT_TRY(arena.status);
    for (int64_t first = 0; first < rows; first += block) {
        int64_t count = RT_MIN(block, rows - first);
        for (int64_t i = 0; i < count; i++)
            memmove(values + i * width,
                    rt_read_point(points, self->point_of[first + i], values + i * width),
                    sizeof *values * (size_t)width);
        RT_TRY(rt_place_block(context, &placer, values, count, placed + first * dims));
    }
    memcpy(stored_points(self), placed, sizeof *placed * (size_t)(rows * dims));
cleanup:
    rt_arena_free(&arena);
    return status;
}

static void note_sample(retino_context *context, const embedder *self, const float *scores) {
    double sums[2] = {0};
    int32_t all = self->input.points.count, fitted = self->fitted.count;
    for (int32_t point = 0; scores && point < all; point++)
        sums[self->is_fitted[point]] += scores[point];
    char cost[96] = "";
    if (scores)
        snprintf(cost, sizeof cost, ", whose trustworthiness is %.3f against the sample's %.3f",
                 sums[0] / (all - fitted), sums[1] / fitted);
    rt_note(context, RETINO_NOTE,
            "fitted a sample of %d rows and placed the other %d%s; --exact fits all", fitted,
            all - fitted, cost);
}

static retino_status judge(retino_context *context, embedder *self) {
    const rt_embed_job *job = &self->job;
    const rt_points *given = &self->input.points;
    int64_t dims = job->embedding.dims;
    double *points = RT_NEW_2D(context, &self->arena, double, given->count, dims);
    const double *stored = stored_points(self), unit = self->method->has_unit_axes ? 1 : job->unit;
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; i < given->count * dims; i++)
        points[i] = stored[self->row_of[i / dims] * dims + i % dims] / unit;
    rt_quality quality;
    rt_judged_embedding judged = {given, points, (int)dims,
                                  self->is_fitted ? NULL : job->near.lists, job->near.k};
    RT_CHECK(rt_judge_embedding(context, &self->arena, &judged, &quality));
    rt_add_quality(context, &quality,
                   !self->method->uses_neighbours && !self->method->has_unit_axes,
                   given->count < self->input.table.rows ? self->point_of : NULL,
                   self->input.table.rows, job->model);
    if (self->is_fitted)
        note_sample(context, self, quality.scores);
    return job->model->arena.status;
}

/* Of the approximations that the user did not ask for. */
static void note_approximations(retino_context *context, const embedder *self,
                                bool asked_for_landmarks) {
    const rt_embed_job *job = &self->job;
    if (self->input.recall > 0 && !job->options.approximate)
        rt_note(
            context, RETINO_NOTE,
            "the neighbours of so many rows were searched approximately, which found %.1f%% of a "
            "sample's; --exact finds all",
            100 * self->input.recall);
    if (job->embedding.anchor_points && !asked_for_landmarks)
        rt_note(
            context, RETINO_NOTE,
            "paths were measured from %d landmarks, which changes the embedded distances by about "
            "%.1f%%; --exact measures them from all rows",
            job->embedding.anchors, 100 * job->landmark_error);
}

static retino_status run_method(retino_context *context, embedder *self) {
    rt_embed_job *job = &self->job;
    rt_points *points = &self->fitted;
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
    bool has_trials = job->options.compare || job->options.neighbors == RETINO_AUTO;
    if (has_trials)
        job->options.neighbors = RT_MOST_TRIED_NEIGHBOURS;
    bool asked_for_landmarks = job->options.landmarks > 0;
    RT_TRY(rt_read_input(context, source, self.method, job, &self.input));
    if (has_trials)
        RT_TRY(rt_choose_by_trials(context, &self.input.points, job));
    self.method = rt_find_method(job->options.method, rt_are_euclidean(&self.input.points));
    rt_model_add_text(context, job->model, "method", rt_embed_method_names[job->options.method]);
    RT_TRY(handle_duplicates(context, &self));
    RT_TRY(choose_fitted(context, &self));
    RT_TRY(run_method(context, &self));
    note_empty_axes(context, &job->embedding);
    if (job->near.unrelated > 0)
        rt_note(context, RETINO_WARNING,
                "row %" PRId64
                " (from 0)%s equally far from all others, so its place means nothing",
                rt_input_row(source, self.kept[job->near.first_unrelated]),
                job->near.unrelated > 1 ? ", like some more, is" : " is");
    add_recall(context, &self);
    note_approximations(context, &self, asked_for_landmarks);
    RT_TRY(rt_store_embedding(context, self.method, job, source, &self.input, self.fitted_of));
    if (self.is_fitted)
        RT_TRY(place_all_rows(context, &self));
    if (is_measurable(&self.input.points))
        status = judge(context, &self);
cleanup:
    return end(status, &self, model);
}

retino_status retino_nearest_rows(retino_context *context, retino_source *source,
                                  const retino_embed_options *given, retino_model **model) {
    retino_status status;
    embedder self = {.source = source};
    rt_embed_job *job = &self.job;
    RT_TRY(begin(context, given, &self));
    if (job->options.neighbors == RETINO_AUTO)
        RT_TRY(RT_FAIL(context, RETINO_BAD_OPTION, "a search needs a number of --neighbors"));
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

retino_status retino_judge_points(retino_context *context, retino_source *source,
                                  const double *points, int64_t rows,
                                  const retino_embed_options *given, retino_model **model) {
    retino_status status;
    embedder self = {.source = source};
    rt_embed_job *job = &self.job;
    RT_TRY(begin(context, given, &self));
    RT_TRY(rt_read_input(context, source, NULL, job, &self.input));
    if (rows != self.input.table.rows || !is_measurable(&self.input.points))
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s must have all the distances of %" PRId64 " rows", source->name, rows));
    for (int64_t i = 0; i < rows * job->options.dims; i++)
        if (!(fabs(points[i]) <= RT_LARGEST_VALUE))
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "a coordinate of row %" PRId64 " (from 0) is missing or too large",
                           i / job->options.dims));
    rt_quality quality;
    RT_TRY(rt_judge_embedding(
        context, job->arena,
        &(rt_judged_embedding){&self.input.points, points, (int)job->options.dims}, &quality));
    rt_model_add_text(context, job->model, "kind", "quality");
    rt_add_quality(context, &quality, false, NULL, rows, job->model);
cleanup:
    return end(status, &self, model);
}
