/* Columns with their strongest partners. Finding those is most of the work, so it is done once, and
 * the graph of fewer columns is filtered from it. */
#ifndef RT_STATS_PARTNERS_PARTNER_GRAPH_H
#define RT_STATS_PARTNERS_PARTNER_GRAPH_H

#include "stats/partners/partners.h"

typedef struct rt_partner_graph {
    rt_correlations columns;
    rt_partners partners;
} rt_partner_graph;

/* The graph borrows what the correlations point to. */
retino_status rt_build_partner_graph(retino_context *context, rt_arena *arena,
                                     const rt_correlations *columns, int32_t partners,
                                     rt_partner_graph *graph);

/* Keeps the columns that are marked, by their number in the table. A column that loses partners
 * gets the strongest of its partners' partners in their place. */
retino_status rt_narrow_partner_graph(retino_context *context, rt_arena *arena,
                                      rt_partner_graph whole, const bool *is_kept,
                                      rt_partner_graph *narrow);

#endif
