/* The table of embedding methods. They see only a space, so they serve rows and columns alike. */
#ifndef RT_MANIFOLD_METHODS_METHODS_H
#define RT_MANIFOLD_METHODS_METHODS_H

#include "manifold/methods/method.h"

/* By retino_embed_method, and ended by NULL. */
extern const char *const rt_embed_method_names[];

const rt_method *rt_find_method(int64_t method, bool has_euclidean_rows);

/* Of many rows some methods fit a sample, and place the rest. */
int64_t rt_fitted_count(const retino_embed_options *options, int64_t points);

/* An estimate of what the method takes, beside the points themselves. */
double rt_job_bytes(const retino_embed_options *options, int64_t points);

/* Refuses at once a job that this machine cannot hold. */
retino_status rt_check_job_size(retino_context *context, const retino_embed_options *options,
                                int64_t points, const char *way_out);

retino_status rt_run_embedding(retino_context *context, rt_embed_job *job);

#endif
