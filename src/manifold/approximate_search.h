/* Nearly the nearest rows, by neighbour descent over the rows rounded to bytes. */
#ifndef RT_MANIFOLD_APPROXIMATE_SEARCH_H
#define RT_MANIFOLD_APPROXIMATE_SEARCH_H

#include "manifold/points.h"

/* Fills count x k with exact distances. It is not done unless the points allow it, it is quicker
 * than an exact search, and a sample shows that it found nearly all. */
retino_status rt_search_approximately(retino_context *context, const rt_points *points, int32_t k,
                                      rt_ranked *lists, bool *is_done);

#endif
