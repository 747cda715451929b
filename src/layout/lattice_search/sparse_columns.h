/* A column with many more gaps than the others is correlated over other rows than they are. That
 * makes it seem a closer partner than it is, by more than true neighbours differ. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_SPARSE_COLUMNS_H
#define RT_LAYOUT_LATTICE_SEARCH_SPARSE_COLUMNS_H

#include "layout/lattice_search/search.h"

/* rt_search(). Where that leaves doubt and some columns are sparse, it also lays out the others
 * alone and puts the sparse ones in the holes, and keeps that if it is sure. */
retino_status rt_search_around_sparse(retino_context *context, rt_arena *arena,
                                      const rt_search_problem *problem, rt_search_result *result);

#endif
