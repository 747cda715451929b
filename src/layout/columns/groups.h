/* Joins columns along their strongest correlations, as Kruskal's method does. */
#ifndef RT_LAYOUT_COLUMNS_GROUPS_H
#define RT_LAYOUT_COLUMNS_GROUPS_H

#include "stats/partners/partner_graph.h"

#define RT_GROUPING_PARTNERS 16 /* joins follow the strongest links, so a short list serves */

/* Marks the columns to negate so that the strongest correlations are positive. In each connected
 * set, at most half are marked. */
retino_status rt_choose_flips(retino_context *context, const rt_partner_graph *graph,
                              bool *is_flipped);

/* Numbers `wanted` groups of about equal size. Only columns that correlate positively after their
 * flips are joined, as long as there are any. */
retino_status rt_group_columns(retino_context *context, const rt_partner_graph *graph,
                               const bool *is_flipped, int32_t wanted, int32_t *group_of);

#endif
