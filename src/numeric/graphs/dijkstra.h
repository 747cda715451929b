/* Shortest paths from one source, by Dijkstra's method. */
#ifndef RT_NUMERIC_GRAPHS_DIJKSTRA_H
#define RT_NUMERIC_GRAPHS_DIJKSTRA_H

#include "numeric/graphs/graph.h"

/* Returns how many vertices it reaches, which `order` lists, nearest first, unless it is NULL.
 * `scratch` holds rt_path_scratch(). */
int32_t rt_dijkstra(const rt_graph *graph, int32_t source, uint64_t *scratch, float *lengths,
                    int32_t *order);

static inline int64_t rt_path_scratch(const rt_graph *graph) {
    return 2 * ((int64_t)graph->vertices + 2);
}

#endif
