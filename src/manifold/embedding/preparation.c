#include "manifold/embedding/preparation.h"

#include "core/gaps.h"
#include "core/matching/model_input.h"
#include "core/options.h"
#include "core/shape.h"
#include "core/sources/fill_values.h"
#include "core/types.h"
#include "stats/spoilt/spoilt.h"
#include "stats/swamping.h"

#include <inttypes.h>

#define VERSION_WITH_SCALES 3

typedef struct preparer {
    const retino_source *source;
    const rt_embed_job *job;
    rt_table *table;
    retino_type type;
    double *line, *counts, *mean, *deviation;
} preparer;

static retino_status widen(retino_context *context, preparer *self) {
    if (self->type == RETINO_FLOAT64)
        return RETINO_OK;
    rt_buffer doubles = {0};
    int64_t rows = self->table->rows, columns = self->source->columns;
    RT_CHECK(rt_buffer_reserve(context, &doubles, rows, columns, sizeof(double)));
    rt_to_doubles(self->type, self->table->values.data, rows * columns, doubles.data);
    rt_buffer_free(&self->table->values);
    self->table->values = doubles;
    self->type = RETINO_FLOAT64;
    return RETINO_OK;
}

static retino_status blank(retino_context *context, preparer *self, const retino_missing *fills) {
    RT_CHECK(widen(context, self));
    double *value = self->table->values.data;
    for (int64_t row = 0; row < self->table->rows; row++)
        for (int64_t column = 0; column < self->source->columns; column++, value++)
            *value = rt_is_missing(fills, column, *value) ? NAN : *value;
    return RETINO_OK;
}

static retino_status settle_fill_values(retino_context *context, preparer *self) {
    retino_status status;
    const retino_source *source = self->source;
    retino_moments *moments = NULL;
    rt_spoilt spoilt = {0};
    RT_TRY(retino_source_from_memory(context, self->table->values.data, self->type,
                                     self->table->rows, source->columns, &spoilt.source));
    spoilt.source->rows_from = source;
    spoilt.source->choice = source->choice;
    spoilt.source->name = source->name;
    spoilt.source->column_names = source->column_names;
    spoilt.source->missing = source->missing;
    RT_TRY(retino_moments_new(context, 0, &moments));
    moments->is_only_sample = true;
    RT_TRY(retino_moments_add(context, moments, spoilt.source, 0));
    spoilt.moments = moments;
    RT_TRY(rt_examine_outliers(context, &spoilt));
    rt_store_missing(context, self->job->model, rt_fill_values(&spoilt), source->columns);
    if (spoilt.found.fills > 0)
        status = blank(context, self, &spoilt.fences.fills);
cleanup:
    rt_arena_free(&spoilt.arena);
    retino_moments_free(moments);
    retino_source_free(spoilt.source);
    return status;
}

/* Over every `step`th row. A column with no value gets 0 for both. */
static void measure_columns(const preparer *self, int64_t step) {
    int64_t columns = self->source->columns;
    size_t row_bytes = (size_t)columns * retino_type_size(self->type);
    for (int64_t row = 0; row < self->table->rows; row += step) {
        rt_to_doubles(self->type, (char *)self->table->values.data + row * row_bytes, columns,
                      self->line);
        for (int64_t i = 0; i < columns; i++) {
            if (!isfinite(self->line[i]))
                continue;
            double gap = self->line[i] - self->mean[i];
            self->mean[i] += gap / ++self->counts[i];
            self->deviation[i] += gap * (self->line[i] - self->mean[i]);
        }
    }
    for (int64_t i = 0; i < columns; i++)
        self->deviation[i] = sqrt(self->deviation[i] / fmax(self->counts[i], 1));
}

static void impute(retino_context *context, const preparer *self) {
    retino_model *model = self->job->model;
    int64_t columns = self->source->columns;
    rt_model_add_copy(context, model, "mean", RT_ENTRY_ARRAY, RETINO_FLOAT64, rt_shape_1d(columns),
                      self->mean);
    rt_model_add_integer(context, model, "imputes", 1);
    int64_t filled =
        rt_fill_gaps(self->type, self->table->values.data, self->table->rows, columns, self->mean);
    if (filled > 0)
        rt_note(context, RETINO_NOTE, "%s: gave %" PRId64 " missing value%s the column's mean",
                self->source->name, filled, rt_plural(filled));
}

static retino_status scale(retino_context *context, preparer *self) {
    retino_model *model = self->job->model;
    int64_t rows = self->table->rows, columns = self->source->columns;
    retino_shape list = rt_shape_1d(columns);
    rt_model_need_version(context, model, VERSION_WITH_SCALES);
    rt_model_add_text(context, model, "scale", rt_scale_names[self->job->options.scale]);
    double *offset =
               rt_model_add(context, model, "column_offset", RT_ENTRY_ARRAY, RETINO_FLOAT64, list),
           *factor =
               rt_model_add(context, model, "column_factor", RT_ENTRY_ARRAY, RETINO_FLOAT64, list);
    RT_CHECK(model->arena.status);
    RT_CHECK(widen(context, self));

    double *values = self->table->values.data, *low = offset, *high = self->line;
    for (int64_t i = 0; i < rows * columns; i++) {
        low[i % columns] = i < columns ? values[i] : fmin(low[i % columns], values[i]);
        high[i % columns] = i < columns ? values[i] : fmax(high[i % columns], values[i]);
    }
    bool is_standard = self->job->options.scale == RETINO_SCALE_STANDARD;
    for (int64_t i = 0; i < columns; i++) {
        double spread = is_standard && high[i] > low[i] ? self->deviation[i] : high[i] - low[i];
        factor[i] = spread > 1e-150 ? 1 / spread : 1;
        offset[i] = is_standard ? self->mean[i] : low[i];
    }
    for (int64_t i = 0; i < rows * columns; i++)
        values[i] = (values[i] - offset[i % columns]) * factor[i % columns];
    return RETINO_OK;
}

retino_status rt_prepare_table(retino_context *context, const retino_source *source,
                               const rt_embed_job *job, rt_table *table, retino_type *type) {
    const retino_embed_options *options = &job->options;
    int64_t columns = source->columns;
    double *lists = RT_NEW_2D(context, job->arena, double, 4, columns);
    RT_CHECK(job->arena->status);
    preparer self = {source,
                     job,
                     table,
                     *type,
                     lists,
                     lists + columns,
                     lists + 2 * columns,
                     lists + 3 * columns};
    RT_CHECK(settle_fill_values(context, &self));
    /* A sample is enough for the warning alone. */
    measure_columns(
        &self, options->impute || options->scale ? 1 : rt_ceil_div(table->rows, RT_SAMPLE_ROWS));
    if (options->impute)
        impute(context, &self);
    if (options->scale)
        RT_CHECK(scale(context, &self));
    else if (options->metric != RETINO_METRIC_JACCARD && options->metric != RETINO_METRIC_HAMMING)
        rt_warn_of_swamping(context, source->column_names, self.deviation, columns);
    *type = self.type;
    return job->model->arena.status;
}
