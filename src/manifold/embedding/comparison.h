/* Trials of several methods and neighbour counts, on one sample and one search. */
#ifndef RT_MANIFOLD_EMBEDDING_COMPARISON_H
#define RT_MANIFOLD_EMBEDDING_COMPARISON_H

#include "manifold/methods/method.h"

#define RT_MOST_TRIED_NEIGHBOURS 40

/* Sets the job's options to those of the best trial, and adds all trials to its model. With
 * `compare` it tries every method that scales, and otherwise the job's own. */
retino_status rt_choose_by_trials(retino_context *context, const rt_points *points,
                                  rt_embed_job *job);

#endif
