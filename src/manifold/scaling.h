/* Classical scaling (Torgerson, 1952), and Isomap on top of it. */
#ifndef RT_MANIFOLD_SCALING_H
#define RT_MANIFOLD_SCALING_H

#include "numeric/graph.h"

#define RT_SPECTRUM_LENGTH 10

typedef struct rt_embedding {
    int32_t count;
    int dims;
    double *points; /* count x dims; an axis without a positive eigenvalue is all zero */
    int spectrum_length;
    double *spectrum; /* the leading eigenvalues */
} rt_embedding;

/* Double-centres the squares of count x count distances, and scales the leading eigenvectors by the
 * roots of their eigenvalues. */
retino_status rt_classical_scaling(retino_context *context, rt_arena *arena, const float *distances,
                                   int32_t count, int dims, rt_embedding *embedding);

/* Classical scaling of the shortest paths in a connected graph (Tenenbaum et al., 2000). */
retino_status rt_isomap(retino_context *context, rt_arena *arena, const rt_graph *graph, int dims,
                        rt_embedding *embedding);

#endif
