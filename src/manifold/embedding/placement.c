#include "manifold/embedding/placement.h"

#include "core/names.h"
#include "core/sources/sparse.h"
#include "core/types.h"
#include "manifold/embedding/placer.h"

typedef struct placement {
    retino_source base;
    retino_source *input;
    int32_t *order;
    const char *const *names; /* of the model's columns */
    rt_placer placer;
    double *line, *ordered; /* one row of the input, and of the model's columns */
    double *stored; /* the line before its absent distances are blanked; NULL if it has none */
    rt_buffer rows;
} placement;

static retino_status prepare_row(retino_context *context, placement *self, const void *data,
                                 int64_t first, int64_t place, double *row) {
    const rt_embedding_model *model = &self->placer.model;
    retino_source input = *self->input;
    rt_points points = self->placer.points;
    rt_to_doubles(input.type, data, input.columns, self->stored ? self->stored : self->line);
    if (self->stored)
        rt_blank_absent(self->input, place, self->stored, self->line);
    double *values = self->order ? self->ordered : self->line;
    if (self->order) {
        rt_gather(self->line, self->order, model->columns, sizeof(double), NULL, values);
        input.column_names = self->names;
    }
    for (int64_t i = 0; model->column_factor && i < model->columns; i++)
        values[i] = (values[i] - model->column_offset[i]) * model->column_factor[i];
    points.dims = model->columns;
    RT_CHECK(rt_prepare_row(context, &points, &input, first + place, values));
    for (int64_t i = 0; i < self->placer.points.dims; i++)
        row[i] = values[model->are_distances ? model->kept_rows[i] : i];
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    placement *self = (placement *)source;
    int64_t width = self->placer.points.dims, first = self->input->position;
    most_rows = RT_MIN(most_rows, rt_placer_block(&self->placer));
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    RT_CHECK(rt_buffer_reserve(context, &self->rows, block->rows, width, sizeof(double)));
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, source->columns, sizeof(double)));
    for (int64_t row = 0; row < block->rows; row++)
        RT_CHECK(
            prepare_row(context, self,
                        (const char *)block->data + (size_t)row * rt_source_row_bytes(self->input),
                        first, row, (double *)self->rows.data + row * width));
    RT_CHECK(
        rt_place_block(context, &self->placer, self->rows.data, block->rows, source->buffer.data));
    const double *coordinates = block->data = source->buffer.data;
    for (int64_t i = 0; i < block->rows * source->columns; i++)
        if (!isfinite(coordinates[i]))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: row %" PRId64 ", counting from 0, cannot be placed: it lacks "
                           "distances that the method needs, or lies too far from the fitted rows",
                           source->name, first + i / source->columns);
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((placement *)source)->input);
}

static void close_placement(retino_source *source) {
    placement *self = (placement *)source;
    rt_buffer_free(&self->rows);
}

retino_status rt_place_rows(retino_context *context, const retino_model *model,
                            retino_source *input, retino_source **output) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_placement};
    placement *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    rt_arena *arena = &self->base.arena;
    const rt_embedding_model *view = &self->placer.model;
    self->input = input;
    self->names = model->column_names;
    self->base.label_count = input->label_count;
    self->base.label_names = input->label_names;
    RT_TRY(rt_open_embedding(context, model, &self->placer.model));
    RT_TRY(rt_match_columns(context, arena, input, model->column_names, view->columns, "the model",
                            &self->order));
    self->line = RT_NEW(context, arena, double, input->columns);
    if (view->are_distances && input->is_sparse) {
        RT_TRY(rt_require_entries(context, input));
        self->stored = RT_NEW(context, arena, double, input->columns);
    }
    self->ordered = RT_NEW(context, arena, double, view->columns);
    RT_TRY(rt_describe_coordinates(context, &self->base,
                                   input->rows < 0 ? -1 : input->rows - input->position,
                                   view->embedding.dims));
    status = rt_placer_prepare(context, arena, &self->placer);
cleanup:
    return rt_source_deliver(status, &self->base, output);
}
