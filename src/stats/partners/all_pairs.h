/* Screens all pairs of the wide route's columns, in tiles of products. No full matrix is formed. */
#ifndef RT_STATS_PARTNERS_ALL_PAIRS_H
#define RT_STATS_PARTNERS_ALL_PAIRS_H

#include "numeric/ranking.h"
#include "stats/correlations.h"

/* Offers the products in every `parts`th tile to a short list of `length` for each column. */
retino_status rt_screen_all_pairs(retino_context *context, const rt_correlations *correlations,
                                  int64_t part, int64_t parts, int32_t length, rt_ranked *lists);

#endif
