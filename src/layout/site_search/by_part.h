/* Lays out each part of an array by itself. */
#ifndef RT_LAYOUT_SITE_SEARCH_BY_PART_H
#define RT_LAYOUT_SITE_SEARCH_BY_PART_H

#include "layout/site_search/problem.h"

/* The problem's judge has parts. Anchors or a map say which group of columns goes to which part,
 * and then sizes do. A column's confidence is shared among the ways that remain. */
retino_status rt_search_by_part(retino_context *context, rt_arena *arena,
                                const rt_site_problem *problem, rt_search_result *result,
                                rt_site_doubts *doubts);

#endif
