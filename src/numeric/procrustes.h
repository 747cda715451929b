/* Aligning one set of points with another. */
#ifndef RT_NUMERIC_PROCRUSTES_H
#define RT_NUMERIC_PROCRUSTES_H

#include "core/context.h"

/* Moves `points` onto `target` by the best turn, mirror, shift and scale (Schönemann, 1966), and
 * gives the root mean square distance that is left. Both are count x axes, with 1 to
 * RETINO_MAX_AXES axes. */
retino_status rt_procrustes(retino_context *context, double *points, const double *target,
                            int64_t count, int axes, double *error);

#endif
