/* What square matrices over pairs of points need beyond other tables. */
#ifndef RT_MANIFOLD_DISTANCE_MATRIX_H
#define RT_MANIFOLD_DISTANCE_MATRIX_H

#include "manifold/points.h"

/* A value missing on one side is taken from the other; two that differ are an error. So is a
 * diagonal other than 0, when `what` is "distance". */
retino_status rt_make_symmetric(retino_context *context, const retino_source *source,
                                rt_points *matrix, const char *what);

/* Fills each missing distance with the shortest path over the known ones, in a copy. */
retino_status rt_complete_distances(retino_context *context, rt_arena *arena, rt_points *points,
                                    int64_t *missing_pairs);

#endif
