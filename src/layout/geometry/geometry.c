#include "layout/geometry/geometry.h"

#include "core/shape.h"

#include <math.h>
#include <string.h>

static int32_t find_centre(const rt_lattice_region *region) {
    int32_t cell[RETINO_MAX_AXES] = {0};
    for (int axis = 0; axis < region->shape.axes; axis++)
        cell[axis] = (int32_t)(region->shape.extent[axis] / 2);
    int64_t centre = rt_shape_index(&region->shape, cell);
    while (region->is_open && !region->is_open[centre])
        centre = (centre + 1) % rt_shape_size(&region->shape);
    return (int32_t)centre;
}

static rt_lattice_point step_from(rt_lattice_point point, rt_lattice_point step) {
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        point.at[axis] += step.at[axis];
    return point;
}

retino_status rt_new_geometry(retino_context *context, rt_arena *arena,
                              const rt_lattice_region *region, rt_geometry *geometry) {
    rt_lattice_point steps[RT_MOST_STEPS] = {{{0}}};
    int axes = (int)region->shape.axes;
    int32_t sites = (int32_t)rt_shape_size(&region->shape);
    *geometry = (rt_geometry){.region = *region,
                              .sites = sites,
                              .centre = find_centre(region),
                              .axes = axes,
                              .place = RT_NEW_2D(context, arena, float, sites, axes),
                              .has_step = RT_NEW(context, arena, uint32_t, sites)};
    RT_CHECK(arena->status);
    geometry->ring = region->lattice->list_steps(axes, steps, &geometry->sides);
    bool is_staggered = region->lattice->stagger > 0;
    for (int32_t site = 0; site < sites; site++) {
        rt_lattice_point point = rt_point_of(region, site);
        double place[RT_LATTICE_AXES] = {0};
        rt_point_place(region, point, place);
        for (int axis = 0; axis < axes; axis++)
            geometry->place[(int64_t)site * axes + axis] = (float)place[axis];
        uint32_t is_odd = is_staggered && point.at[0] % 2;
        geometry->has_step[site] = is_odd << RT_ODD_ROW_BIT;
        for (int i = 0; i < geometry->ring; i++) {
            int32_t to = rt_site_at(region, step_from(point, steps[i]));
            if (to == RT_NO_SITE)
                continue;
            geometry->has_step[site] |= UINT32_C(1) << i;
            geometry->stride[is_odd][i] = to - site;
        }
    }
    if (!is_staggered)
        memcpy(geometry->stride[1], geometry->stride[0], sizeof geometry->stride[0]);
    return RETINO_OK;
}
