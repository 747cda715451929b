/* On a line or a probe's shank, a twist or a misplaced vacancy costs the score at one height only,
 * and mending it moves every column beyond. A beam search from end to end finds such changes. */
#ifndef RT_LAYOUT_SITE_SEARCH_SWEEPS_H
#define RT_LAYOUT_SITE_SEARCH_SWEEPS_H

#include "layout/site_search/site_assignment.h"
#include "manifold/scaling.h"

/* One thread's scratch space. */
typedef struct rt_sweeper rt_sweeper;

/* Gives NULL unless the sites are a strip, on which near sites come close together in the order of
 * the outline's first axis. */
retino_status rt_new_sweeper(retino_context *context, rt_arena *arena, const rt_sites *sites,
                             const rt_embedding *outline, rt_sweeper **scratch);

/* Fills the sites again in that order, each with one of the next few columns or with none. A stray
 * is a column whose strongest tie is far off, and its home is there. The score may come out lower
 * than it was. About 10,000 products per site. */
void rt_sweep(rt_sweeper *scratch, rt_site_assignment *state, bool is_reversed,
              bool sends_strays_home);

#endif
