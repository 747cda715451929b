/* Aligning one set of points with another. */
#ifndef RT_NUMERIC_PROCRUSTES_H
#define RT_NUMERIC_PROCRUSTES_H

#include "core/context.h"

/* Takes a point p to (p - from) x matrix + to. */
typedef struct rt_similarity {
    int axes;
    double from[RETINO_MAX_AXES], to[RETINO_MAX_AXES], matrix[RETINO_MAX_AXES][RETINO_MAX_AXES];
    int rank; /* how many directions the points fix */
} rt_similarity;

/* The turn, mirror, shift and scale that best move `points` onto `target` (Schönemann, 1966). Both
 * are count x axes, with 1 to RETINO_MAX_AXES axes. */
retino_status rt_fit_similarity(retino_context *context, const double *points, const double *target,
                                int64_t count, int axes, rt_similarity *similarity);

void rt_apply_similarity(const rt_similarity *similarity, double *point);

/* Moves the points, and gives the root mean square distance that is left. */
retino_status rt_procrustes(retino_context *context, double *points, const double *target,
                            int64_t count, int axes, double *error);

#endif
