/* Assigns columns to known sites. */
#ifndef RT_LAYOUT_SITE_SEARCH_H
#define RT_LAYOUT_SITE_SEARCH_H

#include "layout/anchors.h"
#include "layout/live.h"
#include "layout/search.h"
#include "layout/sites.h"

typedef struct rt_site_problem {
    const retino_layout_options *options;
    const rt_live *live;
    const rt_sites *sites;
    int32_t known_count;
    const int32_t *known_column, *known_site; /* anchors */
    bool is_hearsay; /* they are a map under test: they orient and start the search, and no more */
} rt_site_problem;

/* Sites on a lattice go to the lattice's search. Others, and those that defeat it, are annealed.
 * The result's `site_of` has the sites' cells. */
retino_status rt_search_sites(retino_context *context, rt_arena *arena,
                              const rt_site_problem *problem, rt_search_result *result);

/* Fills in the known columns and sites from the option's anchors. */
retino_status rt_anchor_sites(retino_context *context, rt_fit *fit, rt_site_problem *problem);

/* `result` has a layout to start from, if the sites are a lattice, and gets the best. */
retino_status rt_anneal_sites(retino_context *context, const rt_site_problem *problem,
                              rt_search_result *result);

#endif
