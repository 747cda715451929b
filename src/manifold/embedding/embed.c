/* From a source to an embedding model. */
#include "core/blas.h"
#include "core/gaps.h"
#include "core/shape.h"
#include "core/types.h"
#include "manifold/distance_matrix.h"
#include "manifold/embedding/embed_options.h"
#include "manifold/embedding/embedding_model.h"
#include "manifold/embedding/mending.h"
#include "manifold/methods/methods.h"
#include "manifold/point_search.h"
#include "manifold/quality.h"

#include <string.h>

#define MOST_ROWS 100000000
#define LANDMARKS_INSTEAD "use --method isomap with --landmarks 100, which needs far less"
#define SAMPLE_INSTEAD "embed a sample, then apply its model"

typedef struct embedder {
    rt_arena arena;
    retino_source *source;
    rt_table table;
    rt_points points;
    rt_space space;
    const rt_method *method;
    rt_embed_job job;
    rt_job_rows rows;
    const double *gapped; /* the distance matrix as given, when it has gaps */
    int32_t *first_of, distinct;
    int32_t *point_of; /* by row */
} embedder;

static retino_status check_size(retino_context *context, const embedder *self, int64_t rows) {
    if (rows > MOST_ROWS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " rows; the limit is %d",
                       self->source->name, rows, MOST_ROWS);
    double cell_bytes = 12 + 2 * (double)retino_type_size(self->source->type);
    double table = (double)rows * (double)self->source->columns * cell_bytes;
    RT_CHECK(rt_require_memory(context, table, "holding the table", SAMPLE_INSTEAD));
    if (!self->method->bytes_per_point)
        return RETINO_OK;
    const retino_embed_options *options = &self->job.options;
    RT_CHECK(rt_check_job_size(context, options, rows,
                               options->landmarks > 0 ? SAMPLE_INSTEAD : LANDMARKS_INSTEAD));
    /* Both estimates are generous, so only a budget that the caller set must hold their sum. */
    return context->is_budget_set
               ? rt_require_memory(context, table + rt_job_bytes(options, rows),
                                   "this method, with the table,", SAMPLE_INSTEAD)
               : RETINO_OK;
}

/* Row names that are the column names in another order would pair the wrong points. */
static retino_status check_matrix_names(retino_context *context, const embedder *self) {
    const retino_source *source = self->source;
    const char *const *labels = self->table.labels.data;
    if (!source->column_names || source->label_count == 0)
        return RETINO_OK;
    for (int64_t row = 0; row < self->table.rows; row++) {
        const char *name = labels[row * source->label_count];
        if (strcmp(name, source->column_names[row]) == 0)
            continue;
        for (int64_t column = 0; column < source->columns; column++)
            if (strcmp(name, source->column_names[column]) == 0)
                return RT_FAIL(context, RETINO_BAD_INPUT,
                               "%s: '%.80s' names row %" PRId64 " but column %" PRId64
                               "; put rows and columns in the same order",
                               source->name, name, row, column);
        break;
    }
    return RETINO_OK;
}

/* A column with no value at all becomes zeros, which add nothing to a distance. */
static retino_status impute(retino_context *context, embedder *self) {
    const retino_source *source = self->source;
    retino_model *model = self->job.model;
    int64_t columns = source->columns;
    double *line = RT_NEW(context, &self->arena, double, columns);
    double *counts = RT_NEW(context, &self->arena, double, columns);
    double *means =
        rt_model_add(context, model, "mean", RT_ENTRY_ARRAY, RETINO_FLOAT64, rt_shape_1d(columns));
    rt_model_add_integer(context, model, "imputes", 1);
    RT_CHECK(self->arena.status);
    RT_CHECK(model->arena.status);
    for (int64_t row = 0; row < self->table.rows; row++) {
        rt_to_doubles(source->type,
                      (char *)self->table.values.data + row * rt_source_row_bytes(source), columns,
                      line);
        for (int64_t i = 0; i < columns; i++)
            if (isfinite(line[i]))
                means[i] += (line[i] - means[i]) / ++counts[i];
    }
    int64_t filled =
        rt_fill_gaps(source->type, self->table.values.data, self->table.rows, columns, means);
    rt_note(context, RETINO_NOTE, "%s: gave %" PRId64 " missing value%s the column's mean",
            source->name, filled, rt_plural(filled));
    return RETINO_OK;
}

static retino_status read_points(retino_context *context, embedder *self) {
    retino_source *source = self->source;
    const retino_embed_options *options = &self->job.options;
    RT_CHECK(check_size(context, self, RT_MAX(source->rows - source->position, 0)));
    RT_CHECK(rt_table_read(context, source, &self->table));
    int64_t rows = self->table.rows, missing;
    RT_CHECK(check_size(context, self, rows));
    if (rows < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " row%s; an embedding needs 2",
                       source->name, rows, rt_plural(rows));
    if (!options->distances)
        RT_CHECK(rt_mend_table(context, source, &self->table));
    if (options->impute)
        RT_CHECK(impute(context, self));
    if (options->distances && rows == source->columns)
        RT_CHECK(check_matrix_names(context, self));
    RT_CHECK(rt_load_points(context, &self->arena, source, self->table.values.data, rows,
                            &self->points));

    const double *given = self->points.values;
    RT_CHECK(rt_complete_distances(context, &self->arena, &self->points, &missing));
    self->gapped = missing ? given : NULL;
    if (missing)
        rt_note(context, RETINO_NOTE, "%" PRId64 " missing distance%s: %s", missing,
                rt_plural(missing),
                self->method->takes & RT_TAKES_WEIGHTS ? "given weight 0"
                                                       : "filled in by shortest paths");
    return RETINO_OK;
}

/* Copies of a row would use up its neighbours, so the graph methods see each row once. */
static retino_status handle_duplicates(retino_context *context, embedder *self) {
    int32_t rows = self->points.count, count = 0;
    self->first_of = RT_NEW(context, &self->arena, int32_t, rows);
    self->point_of = RT_NEW(context, &self->arena, int32_t, rows);
    int32_t *kept = RT_NEW(context, &self->arena, int32_t, rows);
    RT_CHECK(self->arena.status);
    RT_CHECK(rt_find_duplicates(context, &self->points, self->first_of, &self->distinct));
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
    rt_keep_points(&self->points, kept, count);
    if (rt_keeps_rows(self->method))
        rt_model_add_copy(context, self->job.model, "kept_rows", RT_ENTRY_ARRAY, RETINO_INT32,
                          rt_shape_1d(count), kept);
    return RETINO_OK;
}

static retino_status run_method(retino_context *context, embedder *self) {
    rt_embed_job *job = &self->job;
    rt_points *points = &self->points;
    self->space = rt_point_space(points);
    job->space = &self->space;
    job->unit = points->unit;
    job->options.radius /= points->unit;
    self->rows = (rt_job_rows){points, self->gapped, self->first_of};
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

retino_status retino_embed(retino_context *context, retino_source *source,
                           const retino_embed_options *given, retino_model **model) {
    embedder self = {.source = source};
    rt_embed_job *job = &self.job;
    *model = NULL;
    RT_CHECK(rt_options_adopt(context, retino_embed_option_set(), given, &job->options));
    RT_CHECK(rt_check_embed_options(context, &job->options));
    RT_CHECK(rt_blas_reserve(context));
    self.points =
        (rt_points){.are_distances = job->options.distances, .metric = job->options.metric};
    self.method = rt_find_method(job->options.method, rt_are_euclidean(&self.points));
    job->arena = &self.arena;
    job->model = rt_model_new(context);
    if (!job->model)
        return RETINO_NO_MEMORY;

    retino_status status;
    rt_model_add_text(context, job->model, "kind", "embedding");
    rt_model_add_text(context, job->model, "method", rt_embed_method_names[job->options.method]);
    RT_TRY(read_points(context, &self));
    RT_TRY(handle_duplicates(context, &self));
    RT_TRY(run_method(context, &self));
    note_empty_axes(context, &job->embedding);
    RT_TRY(rt_add_quality(context, &self.space, &job->embedding, !self.method->uses_neighbours,
                          job->options.distances ? 1 : source->columns, job->model));
    status = rt_store_embedding(context, self.method, job, source, &self.table, self.point_of);
cleanup:
    rt_table_free(&self.table);
    rt_arena_free(&self.arena);
    return rt_model_deliver(status, job->model, model);
}
