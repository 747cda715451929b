#include "layout/render/render.h"

#include "core/names.h"
#include "core/shape.h"
#include "layout/model/layout_model.h"
#include "layout/render/blended_source.h"
#include "layout/render/resample.h"

#include <string.h>

/* Where its terms start, one term, its pick and its value, and the line of a writer. */
#define BYTES_PER_PIXEL 48

static bool is_smooth(const rt_layout *layout, const retino_apply_options *options) {
    return options->render == RETINO_RENDER_AUTO ? layout->cell_use == RT_NEAREST_CELLS
                                                 : options->render == RETINO_RENDER_SMOOTH;
}

static bool is_shrunk(const rt_layout *layout, const retino_shape *size) {
    for (int axis = 0; axis < layout->axes; axis++)
        if (size->extent[axis] < layout->shape.extent[axis])
            return true;
    return false;
}

static const char *find_conflict(const rt_layout *layout, const retino_apply_options *options) {
    bool adds_channels = options->rgb || options->module_channels;
    if (options->inverse && options->scores)
        return "--inverse does not go with --scores";
    if (options->shape.axes && options->image_size.axes)
        return "give --image-size or --shape, not both";
    if (options->rgb && options->module_channels)
        return "--rgb does not go with --module-channels";
    if (adds_channels && (layout->channels > 1 || layout->axes == RETINO_MAX_AXES))
        return "--rgb and --module-channels need a layout that has no channels, and room for them";
    if (options->module_channels && layout->modules.count == 0)
        return "--module-channels needs a model that has modules; fit with --modules";
    if (options->module_channels && is_smooth(layout, options))
        return "--module-channels needs --render cells";
    if (options->inverse && (is_smooth(layout, options) || layout->cell_use == RT_NEAREST_CELLS))
        return "blended pixels cannot be taken apart: --inverse needs a model from --method grid, "
               "and images that are not smooth";
    return NULL;
}

/* Columns in no module join the last, which is the smallest. */
static retino_status make_modules_channels(retino_context *context, rt_blend_plan *plan) {
    rt_layout *layout = &plan->layout;
    layout->channels = layout->modules.count;
    layout->channel = RT_NEW(context, &plan->arena, int32_t, layout->columns);
    for (int64_t column = 0; layout->channel && column < layout->columns; column++) {
        int32_t module = layout->modules.module[column];
        layout->channel[column] = module < 0 ? layout->channels - 1 : module;
    }
    return plan->arena.status;
}

static retino_shape with_channels(const rt_picture_size *size) {
    retino_shape shape = size->shape;
    if (size->channels > 1)
        shape.extent[shape.axes++] = size->channels;
    return shape;
}

static retino_status choose_size(retino_context *context, const rt_layout *layout,
                                 const retino_apply_options *options, rt_picture_size *size) {
    *size = (rt_picture_size){options->image_size.axes ? options->image_size : layout->shape,
                              options->rgb ? 3 : layout->channels};
    if (options->shape.axes && !options->inverse) {
        size->shape = options->shape;
        if (!is_smooth(layout, options) && !rt_shape_equal(&size->shape, &layout->shape))
            return RT_FAIL(context, RETINO_BAD_OPTION,
                           "the layout is %s; another --shape needs --render smooth, and "
                           "--image-size does not",
                           rt_shape_format(&layout->shape).text);
    }
    if (size->shape.axes != layout->axes)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "the layout is %s, and images of another size need as many axes",
                       rt_shape_format(&layout->shape).text);
    int64_t most = RT_MAX(rt_shape_size(&size->shape), rt_shape_size(&layout->shape));
    if (most > RT_MAX_CELLS / size->channels)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "images of %" PRId64 " pixels and %" PRId64
                       " channels have more than the %" PRId64 " values that are the limit",
                       most, size->channels, RT_MAX_CELLS);
    return rt_require_memory(context, BYTES_PER_PIXEL * (double)most * (double)size->channels,
                             "drawing images of this size", "draw smaller ones");
}

static retino_status plan_images(retino_context *context, const retino_source *input,
                                 const retino_apply_options *options, const rt_picture_size *size,
                                 rt_blend_plan *plan) {
    const rt_layout *layout = &plan->layout;
    rt_arena *arena = &plan->arena;
    int32_t *order;
    RT_CHECK(rt_match_columns(context, arena, input, layout->column_names, layout->columns,
                              "the model", &order));
    bool smooths = is_smooth(layout, options);
    rt_picture_size drawn = {smooths ? size->shape : layout->shape, layout->channels};
    if (smooths)
        RT_CHECK(rt_smooth_blend(context, arena, layout, &size->shape,
                                 isnan(options->gamma) ? layout->settings.gamma : options->gamma,
                                 isnan(options->radius) ? layout->settings.radius : options->radius,
                                 &plan->blend));
    else
        RT_CHECK(rt_cell_blend(context, arena, layout, &plan->blend));
    if (drawn.channels != size->channels || !rt_shape_equal(&drawn.shape, &size->shape))
        RT_CHECK(rt_resize_blend(context, arena, &drawn, size, &plan->blend));
    bool averages = !smooths && is_shrunk(layout, &size->shape);
    if (averages)
        rt_note(context, RETINO_NOTE,
                "the layout is %s, so each pixel is the mean of several columns",
                rt_shape_format(&layout->shape).text);
    plan->order = order;
    plan->row_shape = with_channels(size);
    plan->only_moves = !smooths && !averages && layout->cell_use == RT_OWN_CELLS && !layout->factor;
    return RETINO_OK;
}

static retino_status plan_inverse(retino_context *context, const retino_source *input,
                                  const rt_picture_size *size, rt_blend_plan *plan) {
    const rt_layout *layout = &plan->layout;
    retino_shape image = with_channels(size);
    if (input->columns != rt_shape_size(&image) ||
        (input->row_shape.axes == image.axes && !rt_shape_equal(&input->row_shape, &image)))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s holds images of %s values, but the model's are %s", input->name,
                       rt_shape_format(&input->row_shape).text, rt_shape_format(&image).text);
    RT_CHECK(rt_reading_blend(context, &plan->arena, layout, size, RT_CENTRE_PIXEL, &plan->blend));
    int64_t unplaced = layout->columns - plan->blend.start[layout->columns];
    if (unplaced > 0)
        rt_note(context, RETINO_WARNING,
                "%" PRId64
                " of the columns have no cell in the images, and get the value of --empty",
                unplaced);
    if (layout->cell_use == RT_SHARED_CELLS || is_shrunk(layout, &size->shape))
        rt_note(context, RETINO_NOTE, "columns that share a cell all get its value");
    plan->direction = RT_TO_COLUMNS;
    plan->only_moves = !layout->factor;
    return RETINO_OK;
}

/* A file of one map has the map's lines for rows. */
static retino_status read_as_one_map(retino_context *context, rt_arena *arena, retino_source *input,
                                     retino_source **map) {
    retino_status status;
    rt_table table = {0};
    RT_TRY(rt_table_read(context, input, &table));
    retino_shape shape = {input->row_shape.axes + 1, {table.rows}};
    memcpy(shape.extent + 1, input->row_shape.extent, sizeof *shape.extent * (shape.axes - 1));
    char *values = RT_NEW_2D(context, arena, char, table.rows, (int64_t)rt_source_row_bytes(input));
    RT_TRY(arena->status);
    RT_TRY(retino_source_from_memory(context, values, input->type, 1, rt_shape_size(&shape), map));
    memcpy(values, table.values.data, table.rows * rt_source_row_bytes(input));
    (*map)->row_shape = shape;
cleanup:
    rt_table_free(&table);
    return status;
}

static retino_status plan_scores(retino_context *context, const retino_source *input,
                                 rt_picture_size size, rt_blend_plan *plan) {
    const rt_layout *layout = &plan->layout;
    const retino_shape *given = &input->row_shape;
    if (given->axes == layout->axes || given->axes == layout->axes + 1) {
        size =
            (rt_picture_size){*given, given->axes > layout->axes ? given->extent[layout->axes] : 1};
        size.shape.axes = layout->axes;
    } else if (input->columns != rt_shape_size(&size.shape) * size.channels) {
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s holds maps of %s values, but a layout of %s needs maps with %d axes, or "
                       "one more for channels",
                       input->name, rt_shape_format(given).text,
                       rt_shape_format(&layout->shape).text, layout->axes);
    }
    plan->direction = RT_TO_SCORES;
    plan->empty = NAN;
    return rt_reading_blend(context, &plan->arena, layout, &size, RT_WHOLE_CELL, &plan->blend);
}

retino_status rt_render(retino_context *context, const retino_model *model, retino_source *input,
                        const retino_apply_options *options, retino_source **output) {
    retino_status status;
    retino_source *map = NULL;
    rt_blend_plan plan = {.empty = options->empty};
    rt_picture_size size;
    RT_CHECK(rt_layout_open(context, model, &plan.layout));
    const char *conflict = find_conflict(&plan.layout, options);
    if (conflict)
        return RT_FAIL(context, RETINO_BAD_OPTION, "%s", conflict);
    if (options->module_channels)
        RT_TRY(make_modules_channels(context, &plan));
    RT_TRY(choose_size(context, &plan.layout, options, &size));
    plan.row_shape = rt_shape_1d(plan.layout.columns);
    if (options->scores && input->row_shape.axes == plan.layout.axes - 1 &&
        input->columns != rt_shape_size(&size.shape) * size.channels) {
        RT_TRY(read_as_one_map(context, &plan.arena, input, &map));
        input = map;
    }
    RT_TRY(options->scores    ? plan_scores(context, input, size, &plan)
           : options->inverse ? plan_inverse(context, input, &size, &plan)
                              : plan_images(context, input, options, &size, &plan));
    RT_TRY(rt_blended_source(context, &plan, input, output));
    (*output)->owned = map;
    map = NULL;
cleanup:
    retino_source_free(map);
    rt_arena_free(&plan.arena);
    return status;
}
