/* Compares two placements on a lattice, up to what no data can fix: mirror, turn and shift. */
#ifndef RT_LAYOUT_ALIGNMENT_H
#define RT_LAYOUT_ALIGNMENT_H

#include "core/context.h"

/* There are axes! x 2^axes symmetries to try. */
#define RT_MOST_ALIGNED_AXES 4

/* Both are count x axes cells. Gives the most that can be made to coincide, and marks them in
 * `coincides` unless that is NULL. */
retino_status rt_align_cells(retino_context *context, const int32_t *cells, const int32_t *target,
                             int32_t count, int axes, int32_t *most, bool *coincides);

/* Steps to the next order of 0 to count - 1, or back to the first with false. */
bool rt_next_permutation(int *order, int count);

#endif
