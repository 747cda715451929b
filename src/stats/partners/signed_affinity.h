/* Direct affinity from a regression whose coefficients may be negative. It heeds the finest detail,
 * so it favours the partners that share most of that. */
#ifndef RT_STATS_PARTNERS_SIGNED_AFFINITY_H
#define RT_STATS_PARTNERS_SIGNED_AFFINITY_H

#include "numeric/graphs/graph.h"
#include "stats/partners/partner_graph.h"

#define RT_MOST_SIGNED_PARTNERS 48

/* Ridge regression of each column on its partners, each flipped to correlate positively. A link's
 * weight is the sum of the coefficients in both directions. `stage` names the work. */
retino_status rt_signed_affinity(retino_context *context, rt_arena *arena, const char *stage,
                                 const rt_partner_graph *columns, double ridge, rt_graph *graph);

#endif
