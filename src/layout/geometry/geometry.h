/* The sites that columns can take, and which of them touch. The search knows nothing else of the
 * space it works in. */
#ifndef RT_LAYOUT_GEOMETRY_GEOMETRY_H
#define RT_LAYOUT_GEOMETRY_GEOMETRY_H

#include "core/arena.h"
#include "layout/geometry/lattice.h"

/* Staggered lattices have few steps, and keep this bit for the row. Others may use it for a step,
 * as their strides are the same from every row. */
#define RT_ODD_ROW_BIT 31

typedef struct rt_geometry {
    rt_lattice_region region;
    int32_t sites, centre;
    int axes;
    float *place; /* sites x axes; side neighbours lie 1 apart */

    /* A site has `sides` side neighbours and then its diagonal ones, `ring` in all. A bit for each
     * says whether it is there, and its number is then the site's plus a stride. */
    int sides, ring;
    uint32_t *has_step;
    int32_t stride[2][RT_MOST_STEPS]; /* from even and from odd rows */
} rt_geometry;

retino_status rt_new_geometry(retino_context *context, rt_arena *arena,
                              const rt_lattice_region *region, rt_geometry *geometry);

/* RT_NO_SITE beyond the edge, and for a closed cell. */
static inline int32_t rt_neighbour(const rt_geometry *geometry, int32_t site, int step) {
    uint32_t bits = geometry->has_step[site];
    return bits >> step & 1 ? site + geometry->stride[bits >> RT_ODD_ROW_BIT][step] : RT_NO_SITE;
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
