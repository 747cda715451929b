/* Finds a cell for each column. Where the geometry has steps, layouts are grown along bonds, in the
 * plain view and then in others. Where that leaves doubt, a plane is grown by prediction, and the
 * columns are matched with the sites. */
#ifndef RT_LAYOUT_METHODS_DRIVER_H
#define RT_LAYOUT_METHODS_DRIVER_H

#include "layout/methods/attempt.h"
#include "layout/methods/methods.h"

/* `sites` is NULL for a lattice. The caller frees `seen` of the zeroed attempt, whatever this
 * returns. */
retino_status rt_find_layout(retino_context *context, rt_arena *arena,
                             const rt_layout_problem *problem, const rt_sites *sites,
                             rt_attempt *best);

#endif
