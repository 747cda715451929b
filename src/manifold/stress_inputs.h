/* The start and the weights that a stress fit of rows gets from its options. */
#ifndef RT_MANIFOLD_STRESS_INPUTS_H
#define RT_MANIFOLD_STRESS_INPUTS_H

#include "manifold/methods.h"
#include "manifold/points.h"

/* Sets the job's `start` and `weights`. `given` is the distance matrix with its gaps, or NULL when
 * it has none; a gap has weight 0. Duplicates get one start, and so stay together. */
retino_status rt_read_stress_inputs(retino_context *context, const rt_points *points,
                                    const double *given, const int32_t *first_of,
                                    rt_embed_job *job);

#endif
