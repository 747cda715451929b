/* Isomap's remedy for the edges that noise makes. */
#ifndef RT_MANIFOLD_METHODS_SHORT_CIRCUITS_H
#define RT_MANIFOLD_METHODS_SHORT_CIRCUITS_H

#include "numeric/graphs/graph.h"

/* Rebuilds the graph without the edges that jump between far parts of the manifold. */
retino_status rt_prune_short_circuits(retino_context *context, rt_arena *arena, int dims,
                                      uint64_t seed, rt_graph *graph, int64_t *removed);

#endif
