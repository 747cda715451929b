/* Rough assignments to start from. A continuous embedding of the columns has the right order but no
 * known turn, so it is laid over an outline of the sites in many turns. */
#ifndef RT_LAYOUT_SITE_SEARCH_STARTS_H
#define RT_LAYOUT_SITE_SEARCH_STARTS_H

#include "layout/geometry/sites.h"
#include "manifold/scaling.h"

/* The sites, centred and along their principal axes. A surface in space, such as a cap, is
 * flattened along the paths between near sites. */
retino_status rt_outline_sites(retino_context *context, rt_arena *arena, const rt_sites *sites,
                               rt_embedding *outline);

/* The columns in the same way, along the paths between their strongest ties. `*pieces` is how many
 * groups they fall into. */
retino_status rt_outline_columns(retino_context *context, rt_arena *arena, const rt_graph *ties,
                                 int dims, rt_embedding *outline, int32_t *pieces);

/* How many different turns serve in so many dimensions, where a plane takes `on_a_plane`. */
int rt_count_turns(int dims, int on_a_plane);

/* One of `count` evenly spread turns. The odd ones mirror. Another phase, from 0 to 1, gives turns
 * that lie between; with phase 0 the first is no turn at all. */
typedef struct rt_start_turn {
    int number, count;
    double phase;
} rt_start_turn;

/* Turns points of the outline's dimensions, and gives each a site. */
retino_status rt_start_in_turn(retino_context *context, const rt_embedding *outline,
                               const double *points, int32_t count, rt_start_turn turn,
                               int32_t *site_of);

#endif
