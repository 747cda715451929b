/* What the tall and the wide route cost in memory. */
#ifndef RT_STATS_ROUTE_H
#define RT_STATS_ROUTE_H

#include "stats/moments.h"

/* Bytes of the products, with the gap sums once a gap has been met. */
double rt_sums_bytes(const retino_moments *moments);

bool rt_tall_route_fits(const retino_context *context, const retino_moments *moments);

/* How many rows the wide route can keep. */
int64_t rt_affordable_rows(const retino_context *context, const retino_moments *moments);

/* How many rows empty moments set out to keep. */
int64_t rt_first_capacity(const retino_context *context, const retino_moments *moments);

#endif
