/* Direct affinity. Regressing a column on its partners keeps its true neighbours and drops those
 * that only share a neighbour with it. */
#ifndef RT_STATS_PARTNERS_AFFINITY_H
#define RT_STATS_PARTNERS_AFFINITY_H

#include "numeric/graphs/graph.h"
#include "stats/partners/partners.h"

#define RT_MOST_PARTNERS 32

/* Non-negative ridge regression of each column on its partners, each flipped to correlate
 * positively. Writes one edge per partner, `count x length` in all, whose weight is the
 * coefficient. */
retino_status rt_regress_on_partners(retino_context *context, const rt_correlations *correlations,
                                     const rt_partners *partners, double ridge, rt_edge *edges);

/* The share of a column's variance that a ridge regression on `others` leaves; at most
 * RT_MOST_PARTNERS of them. */
double rt_residual_variance(const rt_correlations *correlations, int32_t column,
                            const int32_t *others, int count, double ridge);

#endif
