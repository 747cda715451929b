/* Nearly the nearest points, by a search of buckets. */
#ifndef RT_MANIFOLD_APPROXIMATE_SEARCH_H
#define RT_MANIFOLD_APPROXIMATE_SEARCH_H

#include "manifold/points.h"

typedef struct rt_approximate_search rt_approximate_search;

/* Gives NULL unless the points allow it, it is quicker than an exact search, and a sample shows
 * that it can find nearly all. */
retino_status rt_approximate_search_new(retino_context *context, rt_arena *arena,
                                        const rt_points *points, int32_t k,
                                        rt_approximate_search **search);

/* As rt_point_search_run(), with exact distances. A search of the points sets their recall. */
retino_status rt_search_approximately(retino_context *context, const rt_approximate_search *search,
                                      const double *rows, int32_t count, rt_ranked *lists);

#endif
