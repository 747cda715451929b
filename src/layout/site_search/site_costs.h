/* The score of columns on sites that need not be regular. It adds up, over the ties between
 * columns, weight x -ln(distance in local spacings + 0.1). */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_COSTS_H
#define RT_LAYOUT_SITE_SEARCH_SITE_COSTS_H

#include "layout/geometry/sites.h"
#include "numeric/graph.h"
#include "stats/partner_graph.h"

typedef struct rt_site_costs {
    const rt_sites *sites;
    rt_graph affinity;
    rt_graph ties;    /* a column's weights add up to 1 on average */
    float *closeness; /* sites x sites; NULL where there are many */
} rt_site_costs;

float rt_compute_closeness(const rt_sites *sites, int32_t a, int32_t b);

static inline float rt_closeness(const rt_site_costs *costs, int32_t a, int32_t b) {
    return costs->closeness ? costs->closeness[(int64_t)a * costs->sites->count + b]
                            : rt_compute_closeness(costs->sites, a, b);
}

retino_status rt_find_site_costs(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *usable, const rt_sites *sites,
                                 rt_site_costs *costs);

#endif
