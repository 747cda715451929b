/* Assigns columns to sites that are taken as one array. In each heat, many rough starts from one
 * view get a brief round of work, and the best of them longer ones. */
#ifndef RT_LAYOUT_SITE_SEARCH_TOURNAMENT_H
#define RT_LAYOUT_SITE_SEARCH_TOURNAMENT_H

#include "layout/site_search/problem.h"

/* The result's `site_of` has sites, and not their cells. It adds to the doubts. */
retino_status rt_hold_tournament(retino_context *context, rt_arena *arena,
                                 const rt_site_problem *problem, rt_search_result *result,
                                 rt_site_doubts *doubts);

#endif
