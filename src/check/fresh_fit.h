/* A fit of the recording to the map's sites, to be compared with the map. */
#ifndef RT_CHECK_FRESH_FIT_H
#define RT_CHECK_FRESH_FIT_H

#include "layout/site_search/site_problem.h"

typedef struct rt_fresh_problem {
    const rt_partner_graph *graph;
    const rt_site_costs *costs;
    const int32_t *given; /* each column's site on the map */
    uint64_t seed;
    retino_effort effort;
} rt_fresh_problem;

/* Gives each column a site and a confidence. Where the recording leaves a choice, as of a mirror or
 * of which shank is which, the fit follows the map. */
retino_status rt_fit_afresh(retino_context *context, const rt_fresh_problem *problem,
                            int32_t *site_of, double *confidence);

#endif
