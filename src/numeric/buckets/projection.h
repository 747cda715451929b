/* Long vectors, cut down to the directions in which they vary most. */
#ifndef RT_NUMERIC_BUCKETS_PROJECTION_H
#define RT_NUMERIC_BUCKETS_PROJECTION_H

#include "numeric/buckets/buckets.h"

#define RT_PROJECTED_DIMS 128

/* Fills RT_PROJECTED_DIMS orthonormal rows, by a step of subspace iteration on a sample. The
 * vectors must have more dimensions than that. */
retino_status rt_find_basis(retino_context *context, const rt_vectors *vectors, float *basis);

/* Fills count x RT_PROJECTED_DIMS. */
retino_status rt_project(retino_context *context, const rt_vectors *vectors, const float *basis,
                         float *projected);

#endif
