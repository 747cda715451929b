/* Assigns columns to known sites. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_SEARCH_H
#define RT_LAYOUT_SITE_SEARCH_SITE_SEARCH_H

#include "layout/site_search/problem.h"

/* An array in parts is laid out part by part, unless it does better as a whole. The result's
 * `site_of` has sites, and not their cells. The judge ends up fitted to it. */
retino_status rt_search_sites(retino_context *context, rt_arena *arena,
                              const rt_site_problem *problem, rt_search_result *result);

#endif
