/* In an image with a share s of its mirror image added, each column has a twin, and the two hold
 * a + s b and b + s a. A search takes twins for neighbours, until they are unmixed. */
#ifndef RT_LAYOUT_TOPOLOGY_GHOST_H
#define RT_LAYOUT_TOPOLOGY_GHOST_H

#include "layout/topology/sheet.h"

/* These give each column's twin, which may be itself, or NULL where most have none. The first
 * finds a strong ghost, whose twins are each other's closest partners. */
retino_status rt_pair_closest(retino_context *context, rt_arena *arena,
                              const rt_partner_graph *usable, int32_t **twin);

/* A weaker ghost leaves the sheet whole, but joins its two edges, so that it is cut anywhere. */
retino_status rt_pair_by_mirror(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                                int axis, int32_t **twin);

typedef enum rt_twin_finding {
    RT_NO_GHOST,
    RT_MIRROR_GHOST,  /* the unmixed columns form a grid, in which twins are mirror images */
    RT_UNPLACED_TWINS /* they are copies, or lie apart in some other way */
} rt_twin_finding;

typedef struct rt_ghost {
    rt_twin_finding finding;
    double share;
} rt_ghost;

/* Searches the unmixed columns. The result is replaced only for a mirror ghost. */
retino_status rt_search_without_ghost(retino_context *context, rt_arena *arena,
                                      const rt_search_problem *problem, const int32_t *twin,
                                      rt_search_result *result, rt_ghost *ghost);

#endif
