/* What LLE and its variants ask of one point and its k neighbours, from distances alone. */
#ifndef RT_MANIFOLD_METHODS_PATCHES_H
#define RT_MANIFOLD_METHODS_PATCHES_H

#include "manifold/methods/method.h"

/* The weights, adding up to 1, that best rebuild a point from its neighbours, whose costs are
 * their distances from it. `scratch` holds 2 k x k. */
void rt_barycentre(const rt_space *space, const rt_ranked *neighbours, int k, double regularization,
                   double *scratch, double *weights);

/* Each point has `rank` vectors over itself and then its neighbours. An embedding is good where
 * their products with its coordinates are small. */
typedef struct rt_patches {
    int k, rank;
    double *vectors; /* count x rank x (k + 1) */
} rt_patches;

retino_status rt_make_patches(retino_context *context, rt_arena *arena, const rt_embed_job *embed,
                              rt_patches *patches);

#endif
