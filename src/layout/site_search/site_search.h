/* Assigns columns to known sites. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_SEARCH_H
#define RT_LAYOUT_SITE_SEARCH_SITE_SEARCH_H

#include "layout/search/result.h"
#include "layout/site_search/site_costs.h"

#include <retino/layout.h>

typedef struct rt_site_problem {
    const rt_partner_graph *usable;
    const rt_sites *sites;
    const rt_site_costs *costs; /* NULL: they are found when needed */
    uint64_t seed;
    retino_effort effort;
    int32_t known_count;
    const int32_t *known_column, *known_site; /* anchors */
    bool is_map_under_test; /* they are a map under test: they orient and start the search, and no
                               more */
} rt_site_problem;

/* Sites on a lattice go to the lattice's search. Others, and those that defeat it, are annealed.
 * The result's `site_of` has the sites' cells. */
retino_status rt_search_sites(retino_context *context, rt_arena *arena,
                              const rt_site_problem *problem, rt_search_result *result);

/* `result` has a layout to start from, if the sites are a lattice, and gets the best. */
retino_status rt_anneal_sites(retino_context *context, const rt_site_problem *problem,
                              rt_search_result *result);

#endif
