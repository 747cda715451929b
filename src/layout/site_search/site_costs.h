/* Columns go on sites as one graph is matched with another. Each column is tied to its strongest
 * partners and each site to its nearest, by the same rule, and the score is highest where the two
 * sets of weights differ least in the sum of squares. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_COSTS_H
#define RT_LAYOUT_SITE_SEARCH_SITE_COSTS_H

#include "layout/site_search/parts.h"

typedef struct rt_site_costs {
    const rt_sites *sites;
    rt_graph affinity; /* from rt_affinity_graph() */
    /* In each, the squares of a vertex's weights add up to 1 on average. */
    rt_graph ties, closeness;
    rt_array_parts array; /* where its parts are layers, no site is close to another layer's */
} rt_site_costs;

retino_status rt_find_site_costs(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *usable, const rt_sites *sites,
                                 rt_site_costs *costs);

/* Makes the squares of a vertex's weights add up to 1 on average. */
void rt_scale_ties(const rt_graph *graph);

static inline bool rt_has_spare_sites(const rt_site_costs *costs) {
    return costs->closeness.vertices > costs->ties.vertices;
}

#endif
