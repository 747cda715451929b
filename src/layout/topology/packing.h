/* Hexagonal packing fits a square lattice, and square packing a hexagonal one, as bricks in a wall.
 * Bonds hardly tell them apart, but the plain correlations along the diagonals do. */
#ifndef RT_LAYOUT_TOPOLOGY_PACKING_H
#define RT_LAYOUT_TOPOLOGY_PACKING_H

#include "layout/search/result.h"
#include "stats/correlations.h"

/* Gives about 0 where the sensors are packed in squares and 1 in hexagons, on whichever lattice
 * they were laid out. The layout need only be right in patches. NAN off a plane, or with too few
 * cells to tell. */
retino_status rt_measure_packing(retino_context *context, const rt_correlations *correlations,
                                 const rt_search_result *layout, double *packing);

#endif
