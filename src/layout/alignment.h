/* Compares two placements up to what no data can fix: mirror, turn and shift. */
#ifndef RT_LAYOUT_ALIGNMENT_H
#define RT_LAYOUT_ALIGNMENT_H

#include "layout/lattice.h"

/* Gives the most nodes that can be made to coincide with their targets, and marks them in
 * `coincides` unless that is NULL. */
retino_status rt_align_nodes(retino_context *context, const rt_form *form, const rt_node *nodes,
                             const rt_node *target, int32_t count, int32_t *most, bool *coincides);

/* The same for count x axes points, which may also be scaled. A point coincides when no other
 * target lies nearer than its own. */
retino_status rt_align_points(retino_context *context, const double *points, const double *target,
                              int32_t count, int axes, int32_t *most, bool *coincides);

#endif
