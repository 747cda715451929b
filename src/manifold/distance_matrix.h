/* What square matrices over pairs of points need beyond other tables. */
#ifndef RT_MANIFOLD_DISTANCE_MATRIX_H
#define RT_MANIFOLD_DISTANCE_MATRIX_H

#include "manifold/points.h"

retino_status rt_require_square(retino_context *context, const retino_source *source, int64_t rows);

/* These check a point's distance to itself, and that a pair has one value both ways. */
retino_status rt_check_diagonal(retino_context *context, const retino_source *source,
                                const rt_points *matrix, int64_t point, double value);
retino_status rt_check_both_ways(retino_context *context, const retino_source *source,
                                 const rt_points *matrix, const char *what, int64_t a, int64_t b,
                                 const double ways[2]);

void rt_note_uneven_ways(retino_context *context, const retino_source *source);

/* A value missing on one side is taken from the other; two that differ are an error. So is a
 * diagonal other than 0, when `what` is "distance". Affinities take the mean of the two ways, with
 * 0 for a missing one. */
retino_status rt_make_symmetric(retino_context *context, const retino_source *source,
                                rt_points *matrix, const char *what);

/* Fills each missing distance with the shortest path over the known ones, in a copy. */
retino_status rt_complete_distances(retino_context *context, rt_arena *arena, rt_points *points,
                                    int64_t *missing_pairs);

#endif
