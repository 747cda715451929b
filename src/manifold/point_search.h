/* Nearest points: by a k-d tree in few dimensions, and in many by matrix products or, where the
 * points allow it, approximately. */
#ifndef RT_MANIFOLD_POINT_SEARCH_H
#define RT_MANIFOLD_POINT_SEARCH_H

#include "manifold/points.h"

typedef struct rt_point_search rt_point_search;

retino_status rt_point_search_new(retino_context *context, rt_arena *arena, const rt_points *points,
                                  int32_t k, rt_point_search **search);

/* Fills count x k, nearest first. NULL for `rows` gives each point its nearest others. */
retino_status rt_point_search_run(retino_context *context, const rt_point_search *search,
                                  const double *rows, int32_t count, rt_ranked *lists);

/* Borrows the points. */
rt_space rt_point_space(const rt_points *points);

#endif
