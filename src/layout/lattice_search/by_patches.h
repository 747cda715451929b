/* The search of a large plane, which is split by region and not into a few whole runs. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_BY_PATCHES_H
#define RT_LAYOUT_LATTICE_SEARCH_BY_PATCHES_H

#include "layout/lattice_search/search.h"

/* Fills the result, whose arrays are allocated, if the problem is a large plane and its patches
 * make one grid. */
retino_status rt_search_by_patches(retino_context *context, const rt_search_problem *problem,
                                   const rt_graph *bonds, rt_search_result *result, bool *is_found);

#endif
