/* Classical scaling of the shortest paths in a graph: Isomap (Tenenbaum et al., 2000), and its
 * landmark form (de Silva and Tenenbaum, 2003). MVU starts from it too. */
#ifndef RT_MANIFOLD_GEODESIC_H
#define RT_MANIFOLD_GEODESIC_H

#include "manifold/scaling.h"

typedef struct rt_geodesic_embedding {
    rt_embedding embedding;
    const int32_t *landmarks; /* the embedding's anchors; NULL when every point is one */
    rt_lengths lengths;       /* anchors x points, owned by `scratch` */
    double residual_variance; /* 1 - r^2 between path lengths and embedded distances */
} rt_geodesic_embedding;

/* The graph is connected. 0 landmarks, or as many as there are points, gives exact Isomap,
 * which works in doubles if the graph has precise weights. */
retino_status rt_isomap(retino_context *context, rt_arena *arena, rt_arena *scratch,
                        const rt_graph *graph, int dims, int64_t landmarks, uint64_t seed,
                        rt_geodesic_embedding *result);

/* About the share by which the embedded distances differ from exact Isomap's, or 0 where the
 * landmarks are too few to tell. Two halves of them give results that differ by twice that. */
retino_status rt_landmark_error(retino_context *context, const rt_geodesic_embedding *result,
                                double *error);

#endif
