/* Assigns columns to sites that are taken as one array. */
#ifndef RT_LAYOUT_SITE_SEARCH_ONE_PIECE_H
#define RT_LAYOUT_SITE_SEARCH_ONE_PIECE_H

#include "layout/site_search/site_problem.h"

/* Sites on a lattice go to the lattice's search. Others, and those that defeat it, go to a
 * tournament. It adds to the doubts. */
retino_status rt_search_in_one_piece(retino_context *context, rt_arena *arena,
                                     const rt_site_problem *problem, rt_search_result *result,
                                     rt_site_doubts *doubts);

#endif
