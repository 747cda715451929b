/* Compares two placements up to what no data can fix: mirror, turn and shift. */
#ifndef RT_LAYOUT_GEOMETRY_ALIGNMENT_H
#define RT_LAYOUT_GEOMETRY_ALIGNMENT_H

#include "layout/geometry/lattice.h"

/* Gives the most lattice points that can be made to coincide with their targets, and marks them in
 * `coincides` unless that is NULL. */
retino_status rt_align_lattice_points(retino_context *context, const rt_lattice_region *region,
                                      const rt_lattice_point *points,
                                      const rt_lattice_point *target, int32_t count, int32_t *most,
                                      bool *coincides);

/* The same with the motion that does it, and no memory, for use inside a task. It may miss the best
 * where that brings fewer than half of the points home. */
int32_t rt_align_majority(const rt_lattice_region *region, const rt_lattice_point *points,
                          const rt_lattice_point *target, int32_t count, rt_motion *motion);

/* The same for count x axes positions, which may also be scaled. One coincides when no other
 * target lies nearer than its own. */
retino_status rt_align_points(retino_context *context, const double *points, const double *target,
                              int32_t count, int axes, int32_t *most, bool *coincides);

#endif
