/* Shortest paths. */
#ifndef RT_NUMERIC_PATHS_H
#define RT_NUMERIC_PATHS_H

#include "numeric/graph.h"

/* Fills sources x vertices with path lengths, by Dijkstra's method; infinite where there is no
 * path. NULL for `sources` means every vertex in turn. */
retino_status rt_paths_from(retino_context *context, const rt_graph *graph, const int32_t *sources,
                            int32_t count, float *lengths);

/* Fills vertices x vertices, by elimination where the graph is sparse enough for that to pay. */
retino_status rt_all_paths(retino_context *context, const rt_graph *graph, float *lengths);

#endif
