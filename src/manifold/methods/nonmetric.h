/* The targets of non-metric scaling (Kruskal, 1964): the embedded distances, made to rise with the
 * given ones. */
#ifndef RT_MANIFOLD_METHODS_NONMETRIC_H
#define RT_MANIFOLD_METHODS_NONMETRIC_H

#include "manifold/methods/method.h"

typedef struct rt_nonmetric rt_nonmetric;

/* Sets `pulls`, count x dims, as for a step from the job's points with the given distances as the
 * targets. `total` gets the weighted sum of the targets' squares over both triangles, which stays.
 */
retino_status rt_start_nonmetric(retino_context *context, rt_arena *arena, const rt_embed_job *job,
                                 double *pulls, double *total, rt_nonmetric **out);

/* Fits the targets to the points, and gives the pulls and the normalised stress. */
retino_status rt_pull_to_order(retino_context *context, rt_nonmetric *self, const double *points,
                               double *pulls, double *stress);

bool rt_has_free_ties(const rt_nonmetric *self);

/* Warns when groups of points have shrunk to dots, which keeps their order at no cost. */
void rt_warn_of_collapse(retino_context *context, const rt_nonmetric *self, const double *points);

#endif
