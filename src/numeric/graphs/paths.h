/* Shortest paths. */
#ifndef RT_NUMERIC_GRAPHS_PATHS_H
#define RT_NUMERIC_GRAPHS_PATHS_H

#include "numeric/graphs/graph.h"
#include "numeric/lengths.h"

/* Fills sources x vertices with path lengths, by Dijkstra's method; infinite where there is no
 * path. NULL for `sources` means every vertex in turn. */
retino_status rt_paths_from(retino_context *context, const rt_graph *graph, const int32_t *sources,
                            int32_t count, float *lengths);

/* The same from one source, on this thread. Lists the vertices that it reaches, nearest first, and
 * returns their number. `scratch` holds rt_path_scratch(). */
int32_t rt_order_by_paths(const rt_graph *graph, int32_t source, uint64_t *scratch, int32_t *order);

static inline int64_t rt_path_scratch(const rt_graph *graph) {
    return 2 * ((int64_t)graph->vertices + 2);
}

/* Fills vertices x vertices. Doubles need the graph's precise weights. */
retino_status rt_all_paths(retino_context *context, const rt_graph *graph, rt_lengths lengths);

#endif
