#include "layout/model/layout_model.h"

#include "core/labels.h"
#include "core/options.h"
#include "core/shape.h"
#include "manifold/spectrum.h"

#include <math.h>
#include <string.h>

const char *const rt_layout_method_names[] = {"grid",   "isomap", "lle",      "mvu", "mds",
                                              "stress", "free",   "spectral", NULL};
const char *const rt_effort_names[] = {"auto", "quick", "thorough", NULL};
const char *const rt_layout_scale_names[] = {"none",     "standard", "minmax", "log",
                                             "quantile", "flat",     NULL};

static const char *const structure_names[] = {"none", "manifold", "grid", NULL};

/* A checked map has a cell for each column, as the grid method gives. */
#define CHECK_METHOD "check"

/* The arrays with a row per column. */
static const struct column_array {
    const char *name;
    size_t offset;
    retino_type type;
    bool has_axes, is_needed;
} column_arrays[] = {
    {"status", offsetof(rt_layout, status), RETINO_UINT8, false, true},
    {"confidence", offsetof(rt_layout, confidence), RETINO_FLOAT64, false, true},
    {"cells", offsetof(rt_layout, cells), RETINO_INT32, true, true},
    {"positions", offsetof(rt_layout, positions), RETINO_FLOAT64, true, true},
    {"places", offsetof(rt_layout, places), RETINO_FLOAT64, true, true},
    {"channel", offsetof(rt_layout, channel), RETINO_INT32},
    {"site", offsetof(rt_layout, site), RETINO_INT32},
    {"shank", offsetof(rt_layout, shank), RETINO_INT32},
    {"input_column", offsetof(rt_layout, input_column), RETINO_INT32},
    {"mean", offsetof(rt_layout, mean), RETINO_FLOAT64},
    {"offset", offsetof(rt_layout, offset), RETINO_FLOAT64},
    {"factor", offsetof(rt_layout, factor), RETINO_FLOAT64},
    {"module", offsetof(rt_layout, modules.module), RETINO_INT32},
    {"connectivity", offsetof(rt_layout, modules.connectivity), RETINO_FLOAT64},
};

static retino_shape array_shape(const rt_layout *layout, const struct column_array *array) {
    return array->has_axes ? rt_shape_2d(layout->columns, layout->axes)
                           : rt_shape_1d(layout->columns);
}

/* These leave out a fact that does not apply. */
static void store_count(retino_context *context, retino_model *model, const char *name,
                        int64_t value) {
    if (value != 0)
        rt_model_add_integer(context, model, name, value);
}

static void store_real(retino_context *context, retino_model *model, const char *name,
                       double value) {
    if (!isnan(value))
        rt_model_add_real(context, model, name, value);
}

static void store_text(retino_context *context, retino_model *model, const char *name,
                       const char *text) {
    if (text)
        rt_model_add_text(context, model, name, text);
}

static void store_settings(retino_context *context, const rt_layout *layout, retino_model *model) {
    const rt_layout_settings *settings = &layout->settings;
    store_text(context, model, "method",
               layout->is_checked_map ? CHECK_METHOD : rt_layout_method_names[settings->method]);
    rt_model_add_integer(context, model, "rows", layout->rows);
    rt_model_add_integer(context, model, "columns", layout->columns);
    store_count(context, model, "input_columns", layout->input_columns);
    rt_model_add_integer(context, model, "seed", settings->seed);
    if (!isnan(layout->agreement))
        store_text(context, model, "effort", rt_effort_names[settings->effort]);
    store_text(context, model, "scale", rt_layout_scale_names[settings->scale]);
    store_count(context, model, "neighbors", settings->neighbors);
    store_real(context, model, "delta", settings->delta);
    store_real(context, model, "gamma", settings->gamma);
    store_real(context, model, "radius", settings->radius);
    store_count(context, model, "remove_common", settings->removes_common);
    store_count(context, model, "drift_rows", settings->drift_rows);
    store_count(context, model, "modules_wanted", settings->modules);
    /* A reader of version 1 would draw these with no curve. */
    if (settings->scale >= RETINO_SCALE_LOG)
        rt_model_need_version(context, model, 2);
    /* One of version 2 knows neither of these. */
    if (settings->scale == RETINO_SCALE_FLAT ||
        memchr(layout->status, RETINO_COLUMN_UNPLACED, (size_t)layout->columns))
        rt_model_need_version(context, model, 3);
}

static void store_geometry(retino_context *context, const rt_layout *layout, retino_model *model) {
    rt_model_add_list(context, model, "shape", RETINO_INT64, layout->shape.extent, layout->axes);
    store_text(context, model, "lattice", layout->lattice->name);
    store_count(context, model, "shares_cells", layout->cell_use == RT_SHARED_CELLS);
    store_count(context, model, "channels", layout->channel ? layout->channels : 0);
    store_count(context, model, "sites", layout->site_count);
    store_real(context, model, "spacing", layout->site_count ? layout->spacing : NAN);
    store_text(context, model, "units", layout->frame.units);
    store_count(context, model, "in_degrees", layout->frame.is_in_degrees);
    store_count(context, model, "local_shanks", layout->has_local_shanks);
    if (layout->idle_count > 0)
        rt_model_add_copy(context, model, "idle_contacts", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                          rt_shape_2d(layout->idle_count, RT_IDLE_FIELDS + layout->axes),
                          layout->idle_contacts);
    if (layout->probe)
        rt_model_add_copy(context, model, "probe", RT_ENTRY_ARRAY, RETINO_UINT8,
                          rt_shape_1d((int64_t)strlen(layout->probe) + 1), layout->probe);
    if (layout->edges)
        rt_model_add_copy(context, model, "edge_index", RT_ENTRY_ARRAY, RETINO_INT64,
                          rt_shape_2d(2, layout->edge_count), layout->edges);
}

static void store_verdict(retino_context *context, const rt_layout *layout, retino_model *model) {
    const rt_structure *structure = &layout->structure;
    store_text(context, model, "structure", structure_names[structure->kind]);
    rt_model_add_integer(context, model, "dimension", structure->dimension);
    rt_add_spectrum(context, model, structure->spectrum, structure->spectrum_length);
    store_real(context, model, "agreement", layout->agreement);
    store_text(context, model, "view", layout->view ? layout->view : "plain values");
    store_text(context, model, "topology", layout->topology);
    store_text(context, model, "advice", layout->advice);
    store_text(context, model, "symmetries", layout->symmetries);
    for (int64_t i = 0; i < layout->solver_fact_count; i++) {
        const rt_entry *fact = &layout->solver_facts[i];
        rt_model_add_copy(context, model, fact->name, fact->form, fact->type, fact->shape,
                          fact->data);
    }
}

retino_status rt_layout_store(retino_context *context, const rt_layout *layout,
                              retino_model *model) {
    store_text(context, model, "kind", "layout");
    store_settings(context, layout, model);
    store_geometry(context, layout, model);
    store_verdict(context, layout, model);
    store_real(context, model, "black", layout->black);
    store_real(context, model, "white", layout->white);
    for (int i = 0; i < RT_COUNT_OF(column_arrays); i++) {
        const struct column_array *array = &column_arrays[i];
        const void *values;
        memcpy(&values, (const char *)layout + array->offset, sizeof values);
        if (values)
            rt_model_add_copy(context, model, array->name, RT_ENTRY_ARRAY, array->type,
                              array_shape(layout, array), values);
    }
    if (layout->modules.module)
        rt_model_add_integer(context, model, "modules", layout->modules.count);
    if (layout->quantiles)
        rt_model_add_copy(context, model, "quantiles", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                          rt_shape_2d(layout->columns, RT_QUANTILES), layout->quantiles);
    if (layout->categories.count > 0)
        rt_model_add_texts(context, model, "categories", layout->categories.texts,
                           2 * layout->categories.count);
    rt_model_add_names(context, model, layout->column_names, layout->columns);
    return model->arena.status;
}

/* 0 for a fact that is absent or out of range. */
static int64_t read_count(const retino_model *model, const char *name) {
    double value = retino_model_number(model, name);
    return value >= 0 && value <= RT_OPTION_LIMIT ? (int64_t)value : 0;
}

static retino_status read_choices(retino_context *context, const retino_model *model,
                                  rt_layout *layout) {
    int method = RETINO_LAYOUT_GRID, effort = 0, scale = 0, structure = 0, lattice = -1;
    layout->is_checked_map = rt_model_text_is(model, "method", CHECK_METHOD);
    if (!layout->is_checked_map)
        RT_CHECK(rt_model_choice(context, model, "method", rt_layout_method_names, &method));
    RT_CHECK(rt_model_choice(context, model, "scale", rt_layout_scale_names, &scale));
    RT_CHECK(rt_model_choice(context, model, "structure", structure_names, &structure));
    if (rt_model_has(model, "effort"))
        RT_CHECK(rt_model_choice(context, model, "effort", rt_effort_names, &effort));
    if (rt_model_has(model, "lattice"))
        RT_CHECK(rt_model_choice(context, model, "lattice",
                                 (const char *const[]){rt_hexagonal_lattice.name, NULL}, &lattice));
    layout->settings.method = (retino_layout_method)method;
    layout->settings.effort = (retino_effort)effort;
    layout->settings.scale = (retino_scale)scale;
    layout->structure.kind = (rt_structure_kind)structure;
    layout->lattice = rt_choose_lattice(lattice == 0);
    layout->cell_use = method != RETINO_LAYOUT_GRID        ? RT_NEAREST_CELLS
                       : read_count(model, "shares_cells") ? RT_SHARED_CELLS
                                                           : RT_OWN_CELLS;
    return RETINO_OK;
}

static void read_facts(const retino_model *model, rt_layout *layout) {
    rt_layout_settings *settings = &layout->settings;
    settings->seed = read_count(model, "seed");
    settings->neighbors = read_count(model, "neighbors");
    settings->drift_rows = read_count(model, "drift_rows");
    settings->removes_common = read_count(model, "remove_common");
    settings->delta = retino_model_number(model, "delta");
    settings->gamma = retino_model_number(model, "gamma");
    settings->radius = retino_model_number(model, "radius");
    settings->modules = read_count(model, "modules_wanted");
    layout->modules.count = (int32_t)RT_MIN(read_count(model, "modules"), RT_MOST_MODULES);
    layout->rows = read_count(model, "rows");
    layout->columns = read_count(model, "columns");
    layout->input_columns = RT_MIN(read_count(model, "input_columns"), RT_MAX_CELLS);
    layout->column_names = model->column_names;
    layout->site_count = read_count(model, "sites");
    layout->spacing = retino_model_number(model, "spacing");
    layout->has_local_shanks = read_count(model, "local_shanks");
    layout->frame = (rt_frame){retino_model_text(model, "units"), read_count(model, "in_degrees")};
    /* Known sites keep their own coordinates, which no entry says. */
    layout->frame.is_given = layout->frame.is_in_degrees || layout->site_count > 0;
    layout->structure.dimension = (int)RT_MIN(read_count(model, "dimension"), RT_SPECTRUM_LENGTH);
    layout->agreement = retino_model_number(model, "agreement");
    layout->view = retino_model_text(model, "view");
    layout->topology = retino_model_text(model, "topology");
    layout->advice = retino_model_text(model, "advice");
    layout->symmetries = retino_model_text(model, "symmetries");
    layout->is_oriented = rt_model_text_is(model, "symmetries", "none");
    layout->black = retino_model_number(model, "black");
    layout->white = retino_model_number(model, "white");
}

static bool read_edges(const retino_model *model, rt_layout *layout) {
    retino_shape shape;
    if (!retino_model_array(model, "edge_index", NULL, &shape))
        return true;
    layout->edge_count = shape.extent[1];
    layout->edges =
        rt_model_find(model, "edge_index", RETINO_INT64, rt_shape_2d(2, layout->edge_count));
    for (int64_t i = 0; layout->edges && i < 2 * layout->edge_count; i++)
        if (layout->edges[i] < 0 || layout->edges[i] >= layout->columns)
            return false;
    return layout->edges != NULL;
}

static bool read_idle_contacts(const retino_model *model, rt_layout *layout) {
    retino_shape shape;
    if (!retino_model_array(model, "idle_contacts", NULL, &shape))
        return true;
    layout->idle_count = shape.extent[0];
    shape = rt_shape_2d(layout->idle_count, RT_IDLE_FIELDS + layout->axes);
    layout->idle_contacts = rt_model_find(model, "idle_contacts", RETINO_FLOAT64, shape);
    for (int64_t i = 0; layout->idle_contacts && i < rt_shape_size(&shape); i++)
        if (!(fabs(layout->idle_contacts[i]) <= RT_LARGEST_COORDINATE))
            return false;
    return layout->idle_contacts != NULL;
}

static bool read_probe(const retino_model *model, rt_layout *layout) {
    retino_shape shape;
    if (!retino_model_array(model, "probe", NULL, &shape))
        return true;
    layout->probe = rt_model_find(model, "probe", RETINO_UINT8, rt_shape_1d(shape.extent[0]));
    return layout->probe && layout->site && shape.extent[0] > 0 &&
           layout->probe[shape.extent[0] - 1] == 0;
}

static bool read_arrays(const retino_model *model, rt_layout *layout) {
    if (layout->columns < 1 || layout->columns > RETINO_MAX_COLUMNS ||
        !rt_model_shape(model, "shape", &layout->shape))
        return false;
    layout->axes = (int)layout->shape.axes;
    for (int i = 0; i < RT_COUNT_OF(column_arrays); i++) {
        const struct column_array *array = &column_arrays[i];
        void *values = rt_model_find(model, array->name, array->type, array_shape(layout, array));
        if (!values && (array->is_needed || rt_model_has(model, array->name)))
            return false;
        memcpy((char *)layout + array->offset, &values, sizeof values);
    }
    if (layout->settings.scale == RETINO_SCALE_QUANTILE)
        layout->quantiles = rt_model_find(model, "quantiles", RETINO_FLOAT64,
                                          rt_shape_2d(layout->columns, RT_QUANTILES));
    int64_t channels = layout->channel ? read_count(model, "channels") : 1;
    layout->channels = (int)RT_MIN(channels, RETINO_MAX_CHANNELS);
    return channels >= 1 && channels <= RETINO_MAX_CHANNELS && read_edges(model, layout) &&
           read_probe(model, layout) && read_idle_contacts(model, layout);
}

static bool parts_agree(const retino_model *model, const rt_layout *layout) {
    return !(layout->channels > 1 && layout->axes == RETINO_MAX_AXES) &&
           rt_lattice_has_axes(layout->lattice, layout->axes) &&
           (layout->settings.scale != RETINO_SCALE_QUANTILE || layout->quantiles) &&
           (layout->settings.scale < RETINO_SCALE_LOG || layout->factor) &&
           !layout->modules.module == !layout->modules.connectivity &&
           (layout->modules.count == 0 || layout->modules.module) &&
           !layout->offset == !layout->factor && layout->settings.gamma >= 0 &&
           layout->settings.radius > 0 &&
           (model->name_count == 0 || model->name_count == layout->columns);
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
    if (layout->input_column &&
        (layout->input_column[column] < 0 || layout->input_column[column] >= layout->input_columns))
        return false;
    if (layout->factor &&
        !isfinite(layout->offset[column] + layout->factor[column] + 1 / layout->factor[column]))
        return false;
    if (layout->modules.module && (layout->modules.module[column] < -1 ||
                                   layout->modules.module[column] >= layout->modules.count ||
                                   !isfinite(layout->modules.connectivity[column])))
        return false;
    for (int i = 0; layout->quantiles && i < RT_QUANTILES; i++) {
        const double *level = layout->quantiles + column * RT_QUANTILES + i;
        if (!isfinite(*level) || (i > 0 && level[-1] > *level))
            return false;
    }
    /* A map may leave columns out. */
    bool needs_cell = layout->cell_use != RT_NEAREST_CELLS && !layout->is_checked_map;
    return layout->status[column] < RT_STATUS_COUNT &&
           (has_cell ? rt_shape_index(&layout->shape, layout->cells + first) >= 0 : !needs_cell);
}

static retino_status check_own_cells(retino_context *context, const rt_layout *layout) {
    retino_status status;
    rt_arena arena = {0};
    bool *is_taken =
        RT_NEW(context, &arena, bool, rt_shape_size(&layout->shape) * layout->channels);
    RT_TRY(arena.status);
    for (int64_t column = 0; column < layout->columns; column++) {
        int64_t pixel = rt_pixel_of(layout, column);
        if (pixel < 0)
            continue;
        if (is_taken[pixel])
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "the model is damaged: column %" PRId64 " has another's cell", column));
        is_taken[pixel] = true;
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
    RT_CHECK(read_choices(context, model, layout));
    read_facts(model, layout);
    if (!read_arrays(model, layout) || !parts_agree(model, layout))
        return rt_refuse_model(context);
    for (int64_t column = 0; column < layout->columns; column++)
        if (!column_is_sound(layout, column))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "the model is damaged: column %" PRId64 " has no valid place", column);
    return layout->cell_use == RT_OWN_CELLS ? check_own_cells(context, layout) : RETINO_OK;
}

retino_status rt_layout_input(retino_context *context, const retino_model *model,
                              retino_source *input, bool allows_absent, retino_source **source) {
    retino_status status;
    rt_arena arena = {0};
    rt_categories categories;
    *source = NULL;
    categories.texts = rt_model_texts(context, &arena, model, "categories", &categories.count);
    categories.count /= 2;
    RT_TRY(arena.status);
    RT_TRY(rt_categorised_source(context, input, &categories, allows_absent, source));
    if (*source)
        rt_arena_adopt(&(*source)->arena, &arena);
cleanup:
    rt_arena_free(&arena);
    return status;
}

int64_t retino_layout_input_column(const retino_model *model, int64_t column) {
    int64_t columns = read_count(model, "columns");
    const int32_t *numbers =
        rt_model_find(model, "input_column", RETINO_INT32, rt_shape_1d(columns));
    return numbers && column >= 0 && column < columns ? numbers[column] : column;
}
