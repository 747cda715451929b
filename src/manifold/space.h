/* Points with distances between them: all that the manifold methods see of their input. */
#ifndef RT_MANIFOLD_SPACE_H
#define RT_MANIFOLD_SPACE_H

#include "numeric/graph.h"
#include "numeric/ranking.h"

typedef struct rt_space rt_space;

struct rt_space {
    int32_t count;
    const char *noun; /* "columns" or "rows", for messages */
    const void *self;

    /* May be called from any thread. */
    double (*distance)(const rt_space *space, int32_t a, int32_t b);

    /* Fills count x k with each point's nearest others, nearest first. k is under the count. */
    retino_status (*nearest)(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists);
};

/* Joins two points when either is among the other's k nearest, and bridges any pieces. */
retino_status rt_neighbour_graph(retino_context *context, rt_arena *arena, const rt_space *space,
                                 int32_t k, rt_graph *graph);

#endif
