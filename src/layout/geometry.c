#include "layout/geometry.h"

#include "core/shape.h"

typedef struct step {
    int axis[2], direction[2];
} step;

/* A side step moves along one axis, and a diagonal step along two. */
static int list_steps(int axes, step *steps) {
    int count = 0;
    for (int side = 0; side < 2 * axes; side++)
        steps[count++] = (step){{side / 2, 0}, {side % 2 ? 1 : -1, 0}};
    for (int first = 0; first < 2 * axes; first++)
        for (int second = first / 2 * 2 + 2; second < 2 * axes; second++)
            steps[count++] = (step){{first / 2, second / 2},
                                    {steps[first].direction[0], steps[second].direction[0]}};
    return count;
}

retino_status rt_lattice(retino_context *context, rt_arena *arena, const retino_shape *shape,
                         rt_geometry *geometry) {
    step steps[2 * RETINO_MAX_AXES * RETINO_MAX_AXES];
    int axes = (int)shape->axes, ring = list_steps(axes, steps);
    int32_t sites = (int32_t)rt_shape_size(shape);
    *geometry = (rt_geometry){.shape = *shape,
                              .sites = sites,
                              .axes = axes,
                              .place = RT_NEW_2D(context, arena, float, sites, axes),
                              .sides = 2 * axes,
                              .ring = ring,
                              .neighbours = RT_NEW_2D(context, arena, int32_t, sites, ring)};
    RT_CHECK(arena->status);
    int64_t stride[RETINO_MAX_AXES] = {0};
    for (int64_t axis = axes - 1, size = 1; axis >= 0; size *= shape->extent[axis--]) {
        stride[axis] = size;
        geometry->centre += (int32_t)(size * (shape->extent[axis] / 2));
    }
    for (int64_t site = 0; site < sites; site++) {
        int32_t cell[RETINO_MAX_AXES] = {0};
        rt_shape_cell(shape, site, cell);
        for (int axis = 0; axis < axes; axis++)
            geometry->place[site * axes + axis] = (float)cell[axis];
        for (int i = 0; i < ring; i++) {
            int64_t to = site;
            for (int part = 0; part < 2 && to != RT_NO_SITE; part++) {
                int axis = steps[i].axis[part], moved = cell[axis] + steps[i].direction[part];
                bool is_inside = moved >= 0 && moved < shape->extent[axis];
                to = is_inside ? to + steps[i].direction[part] * stride[axis] : RT_NO_SITE;
            }
            geometry->neighbours[site * ring + i] = (int32_t)to;
        }
    }
    return RETINO_OK;
}
