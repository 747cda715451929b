/* The undirected graph of near points that Isomap, LLE and MVU work on. */
#ifndef RT_MANIFOLD_NEIGHBOUR_GRAPH_H
#define RT_MANIFOLD_NEIGHBOUR_GRAPH_H

#include "manifold/space.h"

#include <retino/embed.h>

typedef struct rt_neighbourhood {
    int32_t k;
    rt_ranked *lists;                   /* count x k; none with a radius */
    rt_pieces pieces;                   /* as they were before bridging */
    rt_graph graph;                     /* connected */
    int32_t unrelated, first_unrelated; /* of the points that are equally far from all others */
} rt_neighbourhood;

/* Sets only `k`, which is at most the count less 1, and `lists`. */
retino_status rt_list_nearest(retino_context *context, rt_arena *arena, const rt_space *space,
                              int64_t k, rt_neighbourhood *found);

/* Joins two points when either is among the other's nearest, or within the radius, and then
 * bridges any pieces or fails. */
retino_status rt_find_neighbourhood(retino_context *context, rt_arena *arena, const rt_space *space,
                                    const retino_embed_options *options, rt_neighbourhood *found);

/* Tells the user of any bridges, and of fewer neighbours than were asked for. */
void rt_note_neighbourhood(retino_context *context, const rt_space *space,
                           const retino_embed_options *options, const rt_neighbourhood *found);

#endif
