/* Groups of columns as the columns of a new table. */
#ifndef RT_LAYOUT_COLUMNS_GROUP_MOMENTS_H
#define RT_LAYOUT_COLUMNS_GROUP_MOMENTS_H

#include "numeric/graphs/graph.h"
#include "stats/correlations.h"

/* The moments of each group's weighted sum of its standardised columns, over all the rows that the
 * correlations are from. `group_of` and `weight` have an entry for each of the correlations'
 * columns. The caller frees the moments, whatever this returns. */
retino_status rt_group_moments(retino_context *context, const rt_correlations *correlations,
                               const int32_t *group_of, const float *weight, int32_t groups,
                               retino_moments **moments);

/* The same where a column may count in several sums: each term leads from a column to a sum. */
retino_status rt_sum_moments(retino_context *context, const rt_correlations *correlations,
                             const rt_edge *terms, int64_t count, int32_t sums,
                             retino_moments **moments);

#endif
