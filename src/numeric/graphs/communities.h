/* Groups of vertices with more weight among them than chance would give: the Louvain method of
 * Blondel, Guillaume, Lambiotte and Lefebvre (2008), at the cost of some tens of passes over the
 * links. */
#ifndef RT_NUMERIC_GRAPHS_COMMUNITIES_H
#define RT_NUMERIC_GRAPHS_COMMUNITIES_H

#include "numeric/graphs/graph.h"

/* Gives each vertex a community, numbered from 0, and returns their `count`. A `resolution` of 1
 * maximises Newman's modularity, and a higher one gives smaller communities. */
retino_status rt_find_communities(retino_context *context, const rt_graph *graph, double resolution,
                                  int32_t *community_of, int32_t *count);

#endif
