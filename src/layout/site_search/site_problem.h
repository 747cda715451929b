/* Columns to be assigned to known sites. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_PROBLEM_H
#define RT_LAYOUT_SITE_SEARCH_SITE_PROBLEM_H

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
    bool is_map_under_test; /* they only orient and start the search, and pin nothing */
    bool ignores_opposites; /* as `usable` was found */
} rt_site_problem;

/* What the user is warned of, if a search's layout is kept. */
typedef struct rt_site_doubts {
    int32_t pieces; /* groups of columns with little between them */
    int32_t strays; /* anchors that the recording contradicts */
} rt_site_doubts;

#endif
