/* Classical scaling (Torgerson, 1952). */
#ifndef RT_MANIFOLD_SCALING_H
#define RT_MANIFOLD_SCALING_H

#include "numeric/graphs/graph.h"
#include "numeric/lengths.h"

#define RT_SPECTRUM_LENGTH 10

typedef struct rt_embedding {
    int32_t count;
    int dims;
    double *points; /* count x dims; an axis without a positive eigenvalue is all zero */
    int spectrum_length;
    double *spectrum; /* the leading eigenvalues */
    double trace;     /* the sum of all */

    /* Where the method has them, any point lies at the sum of the anchors' pulls. */
    int32_t anchors;
    const int32_t *anchor_points; /* NULL when they are the points in turn */
    double *offsets;              /* each anchor's mean squared distance to the others */
    double *pulls;                /* anchors x dims */
} rt_embedding;

/* With room for a spectrum when there are anchors. */
retino_status rt_new_embedding(retino_context *context, rt_arena *arena, int32_t count, int dims,
                               int32_t anchors, rt_embedding *embedding);

/* Gower, 1968. */
static inline void rt_add_anchor_pull(const rt_embedding *embedding, int64_t anchor,
                                      double distance, double *point) {
    double excess = distance * distance - embedding->offsets[anchor];
    for (int axis = 0; axis < embedding->dims; axis++)
        point[axis] += excess * embedding->pulls[anchor * embedding->dims + axis];
}

/* Double-centres the squares of count x count distances, and scales the leading eigenvectors by the
 * roots of their eigenvalues. */
retino_status rt_classical_scaling(retino_context *context, rt_arena *arena, rt_lengths distances,
                                   int32_t count, int dims, rt_embedding *embedding);

#endif
