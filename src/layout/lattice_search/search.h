/* Finds a cell for each column, by independent runs whose agreement tells how sure it is. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_SEARCH_H
#define RT_LAYOUT_LATTICE_SEARCH_SEARCH_H

#include "layout/columns/bonds.h"
#include "layout/search/result.h"

#include <retino/layout.h>

typedef struct rt_search_problem {
    const rt_partner_graph *usable;
    rt_lattice_region region; /* a shape of 0 axes is inferred */
    int64_t cells;            /* the least that an inferred shape must have */
    uint64_t seed;
    retino_effort effort;
    double fit_to_beat; /* of a rival: under this it gives up after the quick stages */
    bool is_in_view;    /* and not in the plain values */
    /* Unless NULL, a search that the quick stages leave far from a grid stops there and sets this,
     * so that another proposer gets its turn. */
    bool *has_given_up;
} rt_search_problem;

retino_status rt_search(retino_context *context, rt_arena *arena, const rt_search_problem *problem,
                        rt_search_result *result);

#endif
