/* Shortest paths. */
#ifndef RT_NUMERIC_GRAPHS_PATHS_H
#define RT_NUMERIC_GRAPHS_PATHS_H

#include "numeric/graphs/graph.h"
#include "numeric/lengths.h"

/* Fills sources x vertices with path lengths; infinite where there is no
 * path. NULL for `sources` means every vertex in turn. */
retino_status rt_paths_from(retino_context *context, const rt_graph *graph, const int32_t *sources,
                            int32_t count, float *lengths);

/* Fills vertices x vertices. Doubles need the graph's precise weights. */
retino_status rt_all_paths(retino_context *context, const rt_graph *graph, rt_lengths lengths);

#endif
