/* A rough matching of two sets of points that have about the same outline. */
#ifndef RT_NUMERIC_HALVING_H
#define RT_NUMERIC_HALVING_H

#include "core/context.h"

/* Halves the targets along their longest axis, and the points in the same proportion, until each
 * point has a target of its own. There are at least as many targets as points. */
retino_status rt_match_by_halves(retino_context *context, const double *points, int32_t count,
                                 const double *targets, int32_t target_count, int dims,
                                 int32_t *target_of);

#endif
