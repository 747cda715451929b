/* The start and the weights that a stress fit of rows gets from its options. */
#ifndef RT_MANIFOLD_METHODS_STRESS_INPUTS_H
#define RT_MANIFOLD_METHODS_STRESS_INPUTS_H

#include "manifold/methods/method.h"

/* Sets the `start` and `weights` of a job that has `rows`. A missing distance has weight 0.
 * Duplicates get one start, and so stay together. */
retino_status rt_read_stress_inputs(retino_context *context, rt_embed_job *job);

/* The option `start`, over `unit`, in the order of the job's rows. */
retino_status rt_read_start(retino_context *context, const rt_embed_job *job, double unit,
                            double **start);

/* Reads and checks count x count. */
retino_status rt_read_pair_weights(retino_context *context, rt_arena *arena, retino_source *source,
                                   rt_row_names points, double **weights);

/* The rows' labels, or for a square without them its columns' names. */
rt_row_names rt_name_points(const retino_source *source, const rt_table *table, bool is_square);

#endif
