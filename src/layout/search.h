/* Finds a cell for each column, by independent runs whose agreement tells how sure it is. */
#ifndef RT_LAYOUT_SEARCH_H
#define RT_LAYOUT_SEARCH_H

#include "layout/bonds.h"
#include "layout/lattice.h"

#include <retino/layout.h>

/* Independent runs agree on far fewer columns than this where there is no grid. */
#define RT_GRID_AGREEMENT 0.5

typedef struct rt_search_problem {
    const rt_correlations *correlations;
    const rt_partners *partners;
    rt_form form;  /* a shape of 0 axes is inferred */
    int64_t cells; /* the least that an inferred shape must have */
    uint64_t seed;
    retino_effort effort;
} rt_search_problem;

typedef struct rt_search_result {
    rt_form form;
    int32_t *site_of; /* in C order over the shape */
    int stages;

    bool is_grid;
    double agreement; /* the share of the columns on which the closest other run agrees */
    double fit;       /* the share of the bonds' weight that joins side neighbours */
    double *confidence;
} rt_search_result;

retino_status rt_search(retino_context *context, rt_arena *arena, const rt_search_problem *problem,
                        rt_search_result *result);

#endif
