#include "layout/layout_model.h"

#include "core/shape.h"

#include <math.h>

const char *retino_column_status_name(retino_column_status status) {
    static const char *const names[RT_STATUS_COUNT] = {"ok",        "constant", "noise",
                                                       "duplicate", "quiet",    "missing"};
    return (unsigned)status < RT_STATUS_COUNT ? names[status] : NULL;
}

retino_status rt_layout_create(retino_context *context, retino_model *model, int64_t columns,
                               int axes, rt_layout *layout) {
    retino_shape list = rt_shape_1d(columns), table = rt_shape_2d(columns, axes);
    *layout = (rt_layout){.columns = columns, .axes = axes, .channels = 1};
    layout->status = rt_model_add(context, model, "status", RT_ENTRY_ARRAY, RETINO_UINT8, list);
    layout->confidence =
        rt_model_add(context, model, "confidence", RT_ENTRY_ARRAY, RETINO_FLOAT64, list);
    layout->cells = rt_model_add(context, model, "cells", RT_ENTRY_ARRAY, RETINO_INT32, table);
    layout->positions =
        rt_model_add(context, model, "positions", RT_ENTRY_ARRAY, RETINO_FLOAT64, table);
    layout->places = rt_model_add(context, model, "places", RT_ENTRY_ARRAY, RETINO_FLOAT64, table);
    RT_CHECK(model->arena.status);
    for (int64_t i = 0; i < columns * axes; i++) {
        layout->status[i / axes] = RETINO_COLUMN_CONSTANT;
        layout->cells[i] = -1;
        layout->positions[i] = layout->places[i] = NAN;
    }
    return RETINO_OK;
}

void rt_store_cell(rt_layout *layout, const rt_form *form, int64_t column, int32_t site,
                   bool has_position) {
    int64_t first = column * layout->axes;
    double place[RT_LATTICE_AXES] = {0};
    rt_shape_cell(&form->shape, site, layout->cells + first);
    rt_node_place(form, rt_node_of(form, site), place);
    for (int axis = 0; axis < layout->axes; axis++) {
        layout->places[first + axis] = layout->cells[first + axis];
        layout->positions[first + axis] = has_position ? place[axis] : NAN;
    }
    /* Smooth images have the hexagons' rows in line. */
    if (form->is_hex)
        layout->places[first + 1] = place[1] - 0.25;
}

retino_shape rt_image_shape(const rt_layout *layout, const retino_shape *size) {
    retino_shape shape = *size;
    if (layout->channels > 1)
        shape.extent[shape.axes++] = layout->channels;
    return shape;
}

int64_t rt_pixel_of(const rt_layout *layout, int64_t column) {
    int64_t cell = rt_shape_index(&layout->shape, layout->cells + column * layout->axes);
    return cell < 0 || !layout->channel ? cell : cell * layout->channels + layout->channel[column];
}

static bool column_is_sound(const rt_layout *layout, int64_t column) {
    int64_t first = column * layout->axes;
    bool has_cell = layout->cells[first] >= 0, has_place = !isnan(layout->places[first]);
    bool has_position = !isnan(layout->positions[first]);
    for (int axis = 0; axis < layout->axes; axis++) {
        double place = layout->places[first + axis];
        if (has_place && !(place >= -1 && place <= (double)layout->shape.extent[axis]))
            return false;
        if (has_position && !(fabs(layout->positions[first + axis]) < 1e100))
            return false;
    }
    if (layout->channel &&
        (layout->channel[column] < 0 || layout->channel[column] >= layout->channels))
        return false;
    if (layout->factor &&
        !isfinite(layout->offset[column] + layout->factor[column] + 1 / layout->factor[column]))
        return false;
    return layout->status[column] < RT_STATUS_COUNT &&
           (has_cell ? rt_shape_index(&layout->shape, layout->cells + first) >= 0
                     : !layout->is_grid);
}

static bool find_entries(const retino_model *model, rt_layout *layout) {
    double columns = retino_model_number(model, "columns");
    if (!(columns >= 1 && columns <= RETINO_MAX_COLUMNS) ||
        !rt_model_shape(model, "shape", &layout->shape))
        return false;
    layout->columns = (int64_t)columns;
    layout->axes = (int)layout->shape.axes;
    layout->is_grid = rt_model_text_is(model, "method", "grid");
    layout->gamma = retino_model_number(model, "gamma");
    layout->radius = retino_model_number(model, "radius");
    retino_shape list = rt_shape_1d(layout->columns);
    retino_shape table = rt_shape_2d(layout->columns, layout->axes);
    layout->status = rt_model_find(model, "status", RETINO_UINT8, list);
    layout->confidence = rt_model_find(model, "confidence", RETINO_FLOAT64, list);
    layout->cells = rt_model_find(model, "cells", RETINO_INT32, table);
    layout->positions = rt_model_find(model, "positions", RETINO_FLOAT64, table);
    layout->places = rt_model_find(model, "places", RETINO_FLOAT64, table);
    layout->shares_cells = retino_model_number(model, "shares_cells") == 1;
    layout->is_hex = layout->axes == 2 && rt_model_text_is(model, "lattice", "hexagonal");
    layout->site = rt_model_find(model, "site", RETINO_INT32, list);
    layout->channel = rt_model_find(model, "channel", RETINO_INT32, list);
    double channels = layout->channel ? retino_model_number(model, "channels") : 1;
    if (!(channels >= 1 && channels <= RETINO_MAX_CHANNELS) ||
        (channels > 1 && layout->axes == RETINO_MAX_AXES))
        return false;
    layout->channels = (int)channels;
    layout->offset = rt_model_find(model, "offset", RETINO_FLOAT64, list);
    layout->factor = rt_model_find(model, "factor", RETINO_FLOAT64, list);
    return !layout->offset == !layout->factor && layout->status && layout->confidence &&
           layout->cells && layout->positions && layout->places && layout->gamma >= 0 &&
           layout->radius > 0 && retino_model_text(model, "method") &&
           (model->name_count == 0 || model->name_count == layout->columns);
}

static retino_status check_own_cells(retino_context *context, const rt_layout *layout) {
    retino_status status;
    rt_arena arena = {0};
    bool *is_taken =
        RT_NEW(context, &arena, bool, rt_shape_size(&layout->shape) * layout->channels);
    RT_TRY(arena.status);
    for (int64_t column = 0; column < layout->columns; column++) {
        int64_t site = rt_pixel_of(layout, column);
        if (is_taken[site])
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "the model is damaged: column %" PRId64 " has another's cell", column));
        is_taken[site] = true;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_layout_open(retino_context *context, const retino_model *model,
                             rt_layout *layout) {
    *layout = (rt_layout){0};
    if (!rt_model_text_is(model, "kind", "layout"))
        return RT_FAIL(context, RETINO_BAD_INPUT, "the model is not a layout");
    if (!find_entries(model, layout))
        return rt_refuse_model(context);
    for (int64_t column = 0; column < layout->columns; column++)
        if (!column_is_sound(layout, column))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "the model is damaged: column %" PRId64 " has no valid place", column);
    return layout->is_grid && !layout->shares_cells ? check_own_cells(context, layout) : RETINO_OK;
}
