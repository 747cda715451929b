/* Many rough starts get a brief round of work, and the best of them longer ones. */
#ifndef RT_LAYOUT_SITE_SEARCH_TOURNAMENT_H
#define RT_LAYOUT_SITE_SEARCH_TOURNAMENT_H

#include "layout/site_search/site_problem.h"

/* The problem has its costs. Where the sites are a lattice, `result` comes with what the lattice's
 * search found, which is one of the starts. */
retino_status rt_hold_tournament(retino_context *context, const rt_site_problem *problem,
                                 rt_search_result *result, rt_site_doubts *doubts);

#endif
