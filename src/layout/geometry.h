/* The sites that columns can take, and which of them touch. The search knows nothing else of the
 * space it works in. */
#ifndef RT_LAYOUT_GEOMETRY_H
#define RT_LAYOUT_GEOMETRY_H

#include "core/arena.h"
#include "layout/lattice.h"

typedef struct rt_geometry {
    rt_form form;
    int32_t sites, centre;
    int axes;
    float *place; /* sites x axes; side neighbours lie 1 apart */

    /* Each site lists `sides` side neighbours and then its diagonal ones, `ring` in all, with
     * RT_NO_SITE beyond the edge or in a closed cell. */
    int sides, ring;
    int32_t *neighbours;
} rt_geometry;

retino_status rt_lattice(retino_context *context, rt_arena *arena, const rt_form *form,
                         rt_geometry *geometry);

static inline const int32_t *rt_neighbours(const rt_geometry *geometry, int32_t site) {
    return geometry->neighbours + (int64_t)site * geometry->ring;
}

static inline const float *rt_place(const rt_geometry *geometry, int32_t site) {
    return geometry->place + (int64_t)site * geometry->axes;
}

static inline float rt_squared_distance(const rt_geometry *geometry, int32_t a, int32_t b) {
    if (geometry->axes == 2) {
        const float *p = geometry->place + 2 * (int64_t)a, *q = geometry->place + 2 * (int64_t)b;
        return (p[0] - q[0]) * (p[0] - q[0]) + (p[1] - q[1]) * (p[1] - q[1]);
    }
    const float *p = rt_place(geometry, a), *q = rt_place(geometry, b);
    float sum = 0;
    for (int axis = 0; axis < geometry->axes; axis++)
        sum += (p[axis] - q[axis]) * (p[axis] - q[axis]);
    return sum;
}

#endif
