/* Finds a cell for each column, by independent runs whose agreement tells how sure it is. */
#ifndef RT_LAYOUT_SEARCH_H
#define RT_LAYOUT_SEARCH_H

#include "layout/bonds.h"

typedef struct rt_search_problem {
    const rt_correlations *correlations;
    const rt_partners *partners;
    retino_shape shape; /* 0 axes: infer it */
    int64_t cells;      /* the least that an inferred shape must have */
    uint64_t seed;
} rt_search_problem;

typedef struct rt_search_result {
    retino_shape shape;
    int32_t *site_of; /* in C order over the shape */
    double *support;  /* per column: the share of the other runs that put it in the same place */
    double agreement; /* the share of the columns on which the closest other run agrees */
} rt_search_result;

retino_status rt_search(retino_context *context, rt_arena *arena, const rt_search_problem *problem,
                        rt_search_result *result);

#endif
