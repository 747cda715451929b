/* The columns beside a dead line of sensors bond across it, so a search closes it up. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_DEAD_LINES_H
#define RT_LAYOUT_LATTICE_SEARCH_DEAD_LINES_H

#include "layout/lattice_search/search.h"

/* Opens such lines again in a grid of square cells on a plane, as far as its frame has room. Where
 * a line may or may not be dead, the columns on its smaller side lose their confidence. */
retino_status rt_reopen_dead_lines(retino_context *context, const rt_search_problem *problem,
                                   rt_search_result *result);

#endif
