/* Classical scaling of Euclidean rows is their principal components, which need no matrix over
 * the pairs. */
#ifndef RT_MANIFOLD_PCA_H
#define RT_MANIFOLD_PCA_H

#include "manifold/scaling.h"

/* Centres the count x width values in place. In the embedding the columns take the part of the
 * anchors: `offsets` has their means, and `pulls` the axes. */
retino_status rt_principal_components(retino_context *context, rt_arena *arena, double *values,
                                      int32_t count, int64_t width, int dims,
                                      rt_embedding *embedding);

/* The same to a few digits, and with no more of the spectrum than `dims`. */
retino_status rt_rough_components(retino_context *context, rt_arena *arena, double *values,
                                  int32_t count, int64_t width, int dims, rt_embedding *embedding);

#endif
