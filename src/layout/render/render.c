#include "layout/render/render.h"

#include "core/names.h"
#include "core/pool.h"
#include "core/shape.h"
#include "core/types.h"
#include "layout/model/layout_model.h"
#include "layout/render/blend.h"

#define VALUES_PER_TASK 65536 /* enough to outweigh handing a task to a thread */

/* Values are moved bit for bit by `picks` where that can be done, and computed by `blend` where
 * not. */
typedef struct renderer {
    retino_source base;
    retino_source *input;
    rt_blend blend;
    int32_t *picks;
    bool is_inverse;
    const double *offset, *factor; /* per input column; for the inverse, per output column */
    double empty;
    long double empty_element;

    rt_block block;
    int64_t rows_per_task;
    rt_buffer scratch; /* one input row of doubles per worker */
} renderer;

/* A gap takes its own weight with it, and leaves a gap only where nothing else is near. */
static double blend_value(const renderer *self, const double *values, int64_t output) {
    const rt_ranked *term = self->blend.terms + self->blend.start[output];
    const rt_ranked *end = self->blend.terms + self->blend.start[output + 1];
    if (term == end)
        return self->empty;
    double sum = 0, weight = 0;
    for (; term < end; term++) {
        if (!isnan(values[term->index]) && term->cost > 0) {
            sum += term->cost * values[term->index];
            weight += term->cost;
        }
    }
    return weight > 0 ? sum / weight : NAN;
}

static void render_rows(void *argument, int64_t task, int worker) {
    const renderer *self = argument;
    const retino_source *input = self->input, *output = &self->base;
    size_t size = retino_type_size(output->type);
    double *values = (double *)self->scratch.data + worker * input->columns;
    int64_t first = task * self->rows_per_task;
    for (int64_t row = first; row < RT_MIN(first + self->rows_per_task, self->block.rows); row++) {
        const char *from =
            (const char *)self->block.data + (size_t)row * rt_source_row_bytes(input);
        char *to = (char *)output->buffer.data + (size_t)row * rt_source_row_bytes(output);
        if (self->picks) {
            rt_gather(from, self->picks, output->columns, size, &self->empty_element, to);
            continue;
        }
        rt_to_doubles(input->type, from, input->columns, values);
        for (int64_t i = 0; self->factor && !self->is_inverse && i < input->columns; i++)
            values[i] = (values[i] - self->offset[i]) * self->factor[i];
        for (int64_t i = 0; i < output->columns; i++, to += size) {
            double value = blend_value(self, values, i);
            if (self->factor && self->is_inverse)
                value = value / self->factor[i] + self->offset[i];
            rt_from_double(output->type, value, to);
        }
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    renderer *self = (renderer *)source;
    RT_CHECK(rt_source_next(context, self->input, most_rows, &self->block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, self->block.rows, 1,
                               rt_source_row_bytes(source)));
    RT_CHECK(rt_buffer_reserve(context, &self->scratch, context->threads, self->input->columns,
                               sizeof(double)));
    self->rows_per_task = rt_ceil_div(VALUES_PER_TASK, source->columns);
    RT_CHECK(rt_parallel(context, rt_ceil_div(self->block.rows, self->rows_per_task), render_rows,
                         self));
    *block = (rt_block){source->buffer.data, self->block.rows, self->block.labels};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((renderer *)source)->input);
}

static void close_renderer(retino_source *source) {
    rt_buffer_free(&((renderer *)source)->scratch);
}

static const rt_source_kind renderer_kind = {read_rows, rewind_rows, close_renderer};

static retino_status describe(retino_context *context, renderer *self, const retino_shape *shape,
                              bool only_moves) {
    const retino_source *input = self->input;
    retino_source *source = &self->base;
    bool is_narrow = retino_type_size(input->type) <= 2 || input->type == RETINO_FLOAT32;
    retino_type computed = is_narrow ? RETINO_FLOAT32 : RETINO_FLOAT64;
    RT_CHECK(rt_source_follow(context, source, input, only_moves ? input->type : computed, shape));
    if (!only_moves)
        return RETINO_OK;
    if (!rt_from_double(input->type, self->empty, &self->empty_element))
        return RT_FAIL(context, RETINO_BAD_OPTION, "--empty %g is no value of the input's type, %s",
                       self->empty, retino_type_name(input->type));
    self->picks = RT_NEW(context, &source->arena, int32_t, source->columns);
    RT_CHECK(source->arena.status);
    for (int64_t i = 0; i < source->columns; i++) {
        const int64_t *start = self->blend.start + i;
        self->picks[i] = start[0] < start[1] ? self->blend.terms[start[0]].index : -1;
    }
    return RETINO_OK;
}

static retino_status plan_inverse(retino_context *context, renderer *self,
                                  const rt_layout *layout) {
    const retino_source *input = self->input;
    rt_arena *arena = &self->base.arena;
    retino_shape image = rt_image_shape(layout, &layout->shape);
    if (input->columns != rt_shape_size(&image) ||
        (input->row_shape.axes == image.axes && !rt_shape_equal(&input->row_shape, &image)))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s holds images of %s values, but the model's are %s", input->name,
                       rt_shape_format(&input->row_shape).text, rt_shape_format(&image).text);
    self->blend = (rt_blend){RT_NEW(context, arena, int64_t, layout->columns + 1),
                             RT_NEW(context, arena, rt_ranked, layout->columns)};
    RT_CHECK(arena->status);
    int64_t unplaced = 0;
    for (int64_t column = 0; column < layout->columns; column++) {
        int64_t cell = rt_pixel_of(layout, column);
        self->blend.terms[column - unplaced] = (rt_ranked){1, (int32_t)cell};
        unplaced += cell < 0;
        self->blend.start[column + 1] = column + 1 - unplaced;
    }
    self->base.column_names = layout->column_names;
    retino_shape shape = rt_shape_1d(layout->columns);
    if (unplaced > 0)
        rt_note(context, RETINO_WARNING,
                "%" PRId64
                " of the columns have no cell in the images, and get the value of --empty",
                unplaced);
    if (layout->cell_use == RT_SHARED_CELLS)
        rt_note(context, RETINO_NOTE, "columns that share a cell all get its value");
    return describe(context, self, &shape, !layout->factor);
}

/* Renumbers from the model's columns to the input's. */
static retino_status follow_order(retino_context *context, renderer *self, const int32_t *order,
                                  int64_t columns, int64_t pixels) {
    for (int64_t i = 0; i < self->blend.start[pixels]; i++)
        self->blend.terms[i].index = order[self->blend.terms[i].index];
    if (!self->factor)
        return RETINO_OK;
    double *offset = RT_NEW(context, &self->base.arena, double, self->input->columns);
    double *factor = RT_NEW(context, &self->base.arena, double, self->input->columns);
    RT_CHECK(self->base.arena.status);
    for (int64_t column = 0; column < columns; column++) {
        offset[order[column]] = self->offset[column];
        factor[order[column]] = self->factor[column];
    }
    self->offset = offset;
    self->factor = factor;
    return RETINO_OK;
}

static retino_status plan_images(retino_context *context, renderer *self, const rt_layout *layout,
                                 const retino_apply_options *options, bool is_smooth) {
    rt_arena *arena = &self->base.arena;
    const retino_shape *shape = options->shape.axes ? &options->shape : &layout->shape;
    int32_t *order;
    RT_CHECK(rt_match_columns(context, arena, self->input, layout->column_names, layout->columns,
                              "the model", &order));
    if (shape->axes != layout->axes || (!is_smooth && !rt_shape_equal(shape, &layout->shape)))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "the layout is %s; another --shape needs as many axes, and --render smooth",
                       rt_shape_format(&layout->shape).text);
    if (is_smooth)
        RT_CHECK(rt_smooth_blend(context, arena, layout, shape,
                                 isnan(options->gamma) ? layout->settings.gamma : options->gamma,
                                 isnan(options->radius) ? layout->settings.radius : options->radius,
                                 &self->blend));
    else
        RT_CHECK(rt_cell_blend(context, arena, layout, &self->blend));
    retino_shape image = rt_image_shape(layout, shape);
    if (order)
        RT_CHECK(follow_order(context, self, order, layout->columns, rt_shape_size(&image)));
    self->base.black = layout->black;
    self->base.white = layout->white;
    return describe(context, self, &image,
                    !is_smooth && layout->cell_use == RT_OWN_CELLS && !layout->factor);
}

retino_status rt_render(retino_context *context, const retino_model *model, retino_source *input,
                        const retino_apply_options *options, retino_source **output) {
    rt_layout layout;
    RT_CHECK(rt_layout_open(context, model, &layout));
    bool has_cells = layout.cell_use != RT_NEAREST_CELLS;
    bool is_smooth = options->render == RETINO_RENDER_AUTO
                         ? !has_cells
                         : options->render == RETINO_RENDER_SMOOTH;
    if (options->inverse && (is_smooth || !has_cells))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "blended pixels cannot be taken apart: --inverse needs a model from "
                       "--method grid, and images that are not smooth");
    renderer *self = rt_source_new(context, &renderer_kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->input = input;
    self->empty = options->empty;
    self->is_inverse = options->inverse;
    self->offset = layout.offset;
    self->factor = layout.factor;
    retino_status status = options->inverse
                               ? plan_inverse(context, self, &layout)
                               : plan_images(context, self, &layout, options, is_smooth);
    return rt_source_deliver(status, &self->base, output);
}
