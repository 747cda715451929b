#include "layout/geometry/sites.h"

#include "core/shape.h"
#include "layout/geometry/site_lattice.h"
#include "layout/geometry/site_neighbours.h"
#include "numeric/halving.h"

#include <string.h>

#define FARTHEST_CORNER 8 /* from the origin, for rows and columns to be kept as given */

/* A file from --positions has both kinds. Its cells are whole, and serve unless the points say
 * something else. */
static int choose_kind(const retino_places *places) {
    if (!places->axes[RT_CELLS] || places->axes[RT_CELLS] < places->axes[RT_POINTS])
        return RT_POINTS;
    for (int32_t i = 0; i < places->count; i++) {
        const rt_place_record *entry = rt_record_at(places, i);
        for (int axis = 0; axis < places->axes[RT_POINTS]; axis++)
            if (!isnan(entry->at[RT_POINTS][axis]) &&
                entry->at[RT_POINTS][axis] != entry->at[RT_CELLS][axis])
                return RT_POINTS;
    }
    return RT_CELLS;
}

static retino_status read_points(retino_context *context, const rt_lattice *lattice,
                                 rt_sites *self) {
    const retino_places *places = self->places;
    for (int32_t i = 0; i < places->count; i++) {
        const rt_place_record *entry = rt_record_at(places, i);
        double *point = self->points + (int64_t)self->count * self->axes;
        if (!rt_record_place(entry, self->kind, self->axes, point)) {
            for (int axis = 0; axis < self->axes; axis++)
                if (!isnan(point[axis]))
                    return RT_FAIL_AT(context, places, entry, "a coordinate is missing");
            continue;
        }
        if (self->kind == RT_POINTS) {
            point[self->axes - 1] = rt_scaled_x(places, point[self->axes - 1]);
        } else {
            rt_place_cell(lattice, self->axes, point);
        }
        self->record_of[self->count++] = i;
    }
    if (self->count < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %d place%s, and needs at least 2",
                       places->name, self->count, rt_plural(self->count));
    return RETINO_OK;
}

/* Spreads scattered sites over an image of their own proportions, with few cells to spare. */
static retino_status draw_up_cells(retino_context *context, rt_arena *arena, rt_sites *self) {
    retino_shape *shape = &self->region.shape;
    *shape = rt_shape_for_points(self->points, self->count, self->axes, self->count);
    int64_t cells = rt_shape_size(shape);
    double *centres = RT_NEW_2D(context, arena, double, cells, self->axes);
    RT_CHECK(arena->status);
    for (int32_t cell = 0; cell < cells; cell++)
        rt_point_place(&self->region, rt_point_of(&self->region, cell),
                       centres + (int64_t)cell * self->axes);
    return rt_match_by_halves(context, self->points, self->count, centres, (int32_t)cells,
                              self->axes, self->cell_of);
}

/* Where the file's rows and columns are the lattice's but for a small shift, they are kept. */
static void keep_given_cells(rt_sites *self) {
    double shift[RT_PLACE_AXES] = {0};
    rt_lattice_region wider = self->region;
    for (int32_t site = 0; site < self->count; site++) {
        rt_lattice_point point = rt_point_of(&self->region, self->cell_of[site]);
        for (int axis = 0; axis < self->axes; axis++) {
            double own = rt_site_point(self, site)[axis] - point.at[axis];
            if (site == 0)
                shift[axis] = own;
            if (own != shift[axis] || own < 0 || own > FARTHEST_CORNER || own != floor(own))
                return;
        }
    }
    for (int axis = 0; axis < self->axes; axis++)
        wider.shape.extent[axis] += (int64_t)shift[axis];
    if (rt_shape_size(&wider.shape) > RT_MAX_CELLS)
        return;
    for (int32_t site = 0; site < self->count; site++) {
        rt_lattice_point point = rt_point_of(&self->region, self->cell_of[site]);
        for (int axis = 0; axis < self->axes; axis++)
            point.at[axis] += (int32_t)shift[axis];
        self->cell_of[site] = rt_site_at(&wider, point);
    }
    self->region = wider;
}

static retino_status open_cells(retino_context *context, rt_arena *arena, rt_sites *self) {
    int64_t cells = rt_shape_size(&self->region.shape);
    bool *is_open = RT_NEW(context, arena, bool, cells);
    self->site_in = RT_NEW(context, arena, int32_t, cells);
    RT_CHECK(arena->status);
    memset(self->site_in, RT_NO_SITE, sizeof(int32_t) * (size_t)cells);
    for (int32_t site = 0; site < self->count; site++) {
        is_open[self->cell_of[site]] = true;
        self->site_in[self->cell_of[site]] = site;
    }
    self->region.is_open = cells > self->count ? is_open : NULL;
    return RETINO_OK;
}

static retino_status find_cells(retino_context *context, rt_arena *arena, rt_sites *self) {
    RT_CHECK(rt_find_near_sites(context, arena, self));
    self->region.lattice = &rt_square_lattice;
    if (self->layers == 1)
        RT_CHECK(rt_detect_lattice(context, self));
    if (!self->is_lattice)
        RT_CHECK(draw_up_cells(context, arena, self));
    else if (self->kind == RT_CELLS && self->region.lattice == &rt_square_lattice)
        keep_given_cells(self);
    return open_cells(context, arena, self);
}

/* The cells stay those of the flat map. */
static retino_status lift_to_globe(retino_context *context, rt_arena *arena, rt_sites *self) {
    double *points = RT_NEW_2D(context, arena, double, self->count, 3);
    RT_CHECK(arena->status);
    for (int32_t site = 0; site < self->count; site++) {
        double place[2];
        rt_site_position(self, site, place);
        rt_lift_to_globe(place, points + 3 * (int64_t)site);
    }
    self->points = points;
    self->axes = 3;
    self->is_lattice = false;
    return rt_find_near_sites(context, arena, self);
}

static retino_status new_sites(retino_context *context, rt_arena *arena,
                               const retino_places *places, int kind, int axes, int32_t most,
                               rt_sites *sites) {
    *sites = (rt_sites){.places = places,
                        .axes = axes,
                        .kind = kind,
                        .record_of = RT_NEW(context, arena, int32_t, most),
                        .points = RT_NEW_2D(context, arena, double, most, axes),
                        .cell_of = RT_NEW(context, arena, int32_t, most)};
    return arena->status;
}

retino_status rt_select_sites(retino_context *context, rt_arena *arena, const rt_sites *whole,
                              const int32_t *chosen, int32_t count, rt_sites *sites) {
    RT_CHECK(new_sites(context, arena, whole->places, whole->kind, whole->axes, count, sites));
    sites->count = count;
    for (int64_t site = 0; site < count; site++) {
        sites->record_of[site] = whole->record_of[chosen[site]];
        memcpy(sites->points + site * sites->axes, rt_site_point(whole, chosen[site]),
               sizeof(double) * (size_t)sites->axes);
    }
    return find_cells(context, arena, sites);
}

retino_status rt_sites_of_region(retino_context *context, rt_arena *arena,
                                 const rt_lattice_region *region, rt_sites *sites) {
    int32_t cells = (int32_t)rt_shape_size(&region->shape);
    RT_CHECK(new_sites(context, arena, NULL, RT_CELLS, (int)region->shape.axes, cells, sites));
    sites->region = *region;
    sites->is_lattice = true;
    for (; sites->count < cells; sites->count++) {
        sites->cell_of[sites->count] = sites->count;
        rt_point_place(region, rt_point_of(region, sites->count),
                       sites->points + (int64_t)sites->count * sites->axes);
    }
    RT_CHECK(rt_find_near_sites(context, arena, sites));
    return open_cells(context, arena, sites);
}

retino_status rt_prepare_sites(retino_context *context, rt_arena *arena,
                               const retino_places *places, const rt_lattice *lattice,
                               rt_sites *sites) {
    int kind = choose_kind(places), axes = places->axes[kind];
    if (axes == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s needs coordinates, such as 'x' and 'y'",
                       places->name);
    axes -= axes == 3 && !rt_varies_along(places, kind, 2);
    RT_CHECK(new_sites(context, arena, places, kind, axes, places->count, sites));
    RT_CHECK(read_points(context, lattice, sites));
    RT_CHECK(find_cells(context, arena, sites));
    RT_CHECK(rt_refuse_stray_twins(context, sites));
    if (kind == RT_POINTS && places->is_in_degrees &&
        rt_is_global(&places->extent, sites->is_lattice))
        RT_CHECK(lift_to_globe(context, arena, sites));
    return rt_find_site_parts(context, arena, sites);
}

void rt_site_position(const rt_sites *sites, int32_t site, double *position) {
    if (sites->kind == RT_POINTS)
        rt_record_place(rt_site_record(sites, site), RT_POINTS, (int)sites->region.shape.axes,
                        position);
    else
        memcpy(position, rt_site_point(sites, site), sizeof *position * (size_t)sites->axes);
}
