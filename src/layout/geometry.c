#include "layout/geometry.h"

#include "core/shape.h"

#include <math.h>
#include <string.h>

/* A side step moves along one axis, and a diagonal step along two. */
static int list_square_steps(int axes, rt_node *steps) {
    int count = 0;
    for (int side = 0; side < 2 * axes; side++)
        steps[count++].at[side / 2] = side % 2 ? 1 : -1;
    for (int first = 0; first < 2 * axes; first++) {
        for (int second = first / 2 * 2 + 2; second < 2 * axes; second++) {
            steps[count] = steps[first];
            steps[count++].at[second / 2] = steps[second].at[second / 2];
        }
    }
    return count;
}

/* Opposite sides come in pairs, as on squares. The first and the third close a triangle. */
static int list_hex_steps(rt_node *steps) {
    static const rt_node hex[] = {{{0, -1}}, {{0, 1}},  {{-1, 0}},  {{1, 0}}, {{-1, 1}}, {{1, -1}},
                                  {{-2, 1}}, {{2, -1}}, {{-1, -1}}, {{1, 1}}, {{-1, 2}}, {{1, -2}}};
    memcpy(steps, hex, sizeof hex);
    return RT_COUNT_OF(hex);
}

static int32_t find_centre(const rt_form *form) {
    int32_t cell[RETINO_MAX_AXES] = {0};
    for (int axis = 0; axis < form->shape.axes; axis++)
        cell[axis] = (int32_t)(form->shape.extent[axis] / 2);
    int64_t centre = rt_shape_index(&form->shape, cell);
    while (form->is_open && !form->is_open[centre])
        centre = (centre + 1) % rt_shape_size(&form->shape);
    return (int32_t)centre;
}

retino_status rt_lattice(retino_context *context, rt_arena *arena, const rt_form *form,
                         rt_geometry *geometry) {
    rt_node steps[2 * RT_LATTICE_AXES * RT_LATTICE_AXES] = {{{0}}};
    int axes = (int)form->shape.axes;
    int ring = form->is_hex ? list_hex_steps(steps) : list_square_steps(axes, steps);
    int32_t sites = (int32_t)rt_shape_size(&form->shape);
    *geometry = (rt_geometry){.form = *form,
                              .sites = sites,
                              .centre = find_centre(form),
                              .axes = axes,
                              .place = RT_NEW_2D(context, arena, float, sites, axes),
                              .sides = form->is_hex ? 6 : 2 * axes,
                              .ring = ring,
                              .neighbours = RT_NEW_2D(context, arena, int32_t, sites, ring)};
    RT_CHECK(arena->status);
    for (int64_t site = 0; site < sites; site++) {
        rt_node node = rt_node_of(form, (int32_t)site);
        double place[RT_LATTICE_AXES] = {0};
        rt_node_place(form, node, place);
        for (int axis = 0; axis < axes; axis++)
            geometry->place[site * axes + axis] = (float)place[axis];
        for (int i = 0; i < ring; i++) {
            rt_node to = node;
            for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
                to.at[axis] += steps[i].at[axis];
            geometry->neighbours[site * ring + i] = rt_site_at(form, to);
        }
    }
    return RETINO_OK;
}
