/* Finds a cell for each column. Where the geometry has steps, layouts are grown along bonds, in the
 * plain view and then in others. Where that leaves doubt, the columns are matched with its sites.
 */
#ifndef RT_LAYOUT_METHODS_DRIVER_H
#define RT_LAYOUT_METHODS_DRIVER_H

#include "layout/columns/usable.h"
#include "layout/methods/methods.h"
#include "layout/search/result.h"
#include "layout/topology/topology.h"

/* A layout, and the columns as the view that gave it shows them. */
typedef struct rt_attempt {
    rt_view view;
    rt_seen seen;
    rt_usable usable;
    rt_structure structure;
    rt_topology topology;
    rt_search_result found;
    int ways; /* in which a layout on given sites could be mirrored or turned */
} rt_attempt;

/* `sites` is NULL for a lattice. The caller frees `seen` of the zeroed attempt, whatever this
 * returns. */
retino_status rt_find_layout(retino_context *context, rt_arena *arena,
                             const rt_layout_problem *problem, const rt_sites *sites,
                             rt_attempt *best);

#endif
