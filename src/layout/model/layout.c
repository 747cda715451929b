#include "layout/model/layout.h"

#include "core/shape.h"

#include <math.h>

const char *retino_column_status_name(retino_column_status status) {
    static const char *const names[RT_STATUS_COUNT] = {"ok",    "constant", "noise",   "duplicate",
                                                       "quiet", "missing",  "unplaced"};
    return (unsigned)status < RT_STATUS_COUNT ? names[status] : NULL;
}

retino_status rt_new_layout(retino_context *context, rt_arena *arena, int64_t columns,
                            const retino_shape *shape, rt_layout *layout) {
    int axes = (int)shape->axes;
    *layout = (rt_layout){.columns = columns,
                          .settings.delta = NAN,
                          .axes = axes,
                          .shape = *shape,
                          .lattice = &rt_square_lattice,
                          .channels = 1,
                          .status = RT_NEW(context, arena, uint8_t, columns),
                          .confidence = RT_NEW(context, arena, double, columns),
                          .cells = RT_NEW_2D(context, arena, int32_t, columns, axes),
                          .positions = RT_NEW_2D(context, arena, double, columns, axes),
                          .places = RT_NEW_2D(context, arena, double, columns, axes),
                          .agreement = NAN};
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < columns * axes; i++) {
        layout->status[i / axes] = RETINO_COLUMN_CONSTANT;
        layout->cells[i] = -1;
        layout->positions[i] = layout->places[i] = NAN;
    }
    return RETINO_OK;
}

void rt_set_cell(rt_layout *layout, const rt_lattice_region *region, int64_t column, int32_t cell,
                 bool has_position) {
    int64_t first = column * layout->axes;
    double place[RT_LATTICE_AXES] = {0};
    rt_shape_cell(&region->shape, cell, layout->cells + first);
    rt_point_place(region, rt_point_of(region, cell), place);
    for (int axis = 0; axis < layout->axes; axis++) {
        /* Smooth images centre staggered rows on the pixels. */
        layout->places[first + axis] =
            axis == 1 ? place[axis] - region->lattice->stagger / 2 : layout->cells[first + axis];
        layout->positions[first + axis] = has_position ? place[axis] : NAN;
    }
}

void rt_set_place(rt_layout *layout, int64_t column, const double *place) {
    for (int axis = 0; axis < layout->axes; axis++) {
        layout->places[column * layout->axes + axis] = place[axis];
        layout->cells[column * layout->axes + axis] = (int32_t)lround(place[axis]);
    }
}

static retino_status list_idle_contacts(retino_context *context, rt_arena *arena,
                                        const rt_sites *sites, rt_layout *layout) {
    int64_t width = RT_IDLE_FIELDS + layout->axes;
    bool *is_taken = RT_NEW(context, arena, bool, sites->places->count);
    layout->idle_contacts = RT_NEW_2D(context, arena, double, sites->count, width);
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < layout->columns; column++)
        if (layout->site[column] >= 0)
            is_taken[layout->site[column]] = true;
    for (int32_t site = 0; site < sites->count; site++) {
        const rt_place_record *entry = rt_site_record(sites, site);
        if (is_taken[sites->record_of[site]] || !isnan(entry->number) || isnan(entry->channel))
            continue;
        double *idle = layout->idle_contacts + layout->idle_count++ * width;
        idle[0] = entry->channel;
        idle[1] = sites->record_of[site];
        idle[2] = entry->shank;
        rt_site_position(sites, site, idle + RT_IDLE_FIELDS);
    }
    return RETINO_OK;
}

retino_status rt_set_sites(retino_context *context, rt_arena *arena, const rt_sites *sites,
                           rt_layout *layout) {
    layout->site = RT_NEW(context, arena, int32_t, layout->columns);
    if (sites->places->has_shanks)
        layout->shank = RT_NEW(context, arena, int32_t, layout->columns);
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < layout->columns; column++) {
        int64_t cell = rt_shape_index(&layout->shape, layout->cells + column * layout->axes);
        double *position = layout->positions + column * layout->axes;
        layout->site[column] = cell < 0 ? -1 : sites->record_of[sites->site_in[cell]];
        if (cell >= 0 && layout->shank)
            layout->shank[column] = rt_record_at(sites->places, layout->site[column])->shank;
        if (cell >= 0 && !isnan(*position))
            rt_site_position(sites, sites->site_in[cell], position);
    }
    layout->site_count = sites->count;
    layout->spacing = sites->least_gap;
    layout->probe = sites->places->probe;
    layout->frame = (rt_frame){sites->places->units,
                               sites->kind == RT_POINTS && sites->places->is_in_degrees, true};
    layout->has_local_shanks = sites->places->has_local_shanks;
    return layout->is_checked_map ? list_idle_contacts(context, arena, sites, layout) : RETINO_OK;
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
