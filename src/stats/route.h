/* What the routes cost. */
#ifndef RT_STATS_ROUTE_H
#define RT_STATS_ROUTE_H

#include "stats/moments.h"

#define RT_ALWAYS_TALL_COLUMNS 2048
#define RT_FEWEST_KEPT_ROWS 64

/* Bytes of the products, with the gap sums once a gap has been met. */
double rt_sums_bytes(const retino_moments *moments);

bool rt_tall_route_fits(const retino_context *context, const retino_moments *moments);

/* How many rows the wide route can keep. */
int64_t rt_affordable_rows(const retino_context *context, const retino_moments *moments);

/* How many rows empty moments set out to keep. */
int64_t rt_first_capacity(const retino_context *context, const retino_moments *moments);

/* For a table of so many rows, if it is no denser than rt_most_density(). */
bool rt_sparse_route_suits(const retino_context *context, const retino_moments *moments,
                           int64_t rows);

/* Up to this, scattered products take less time than all of them, in blocks. */
static inline double rt_most_density(const retino_moments *moments) {
    return rt_is_bytes(moments->type) ? 0.08 : 0.16;
}

int64_t rt_sparse_sample_rows(const retino_moments *moments);

/* In which the wide route holds a column of the table's type. */
static inline retino_type rt_signal_type(retino_type type) {
    return rt_is_bytes(type) ? RETINO_INT8 : rt_is_shorts(type) ? RETINO_INT16 : RETINO_FLOAT32;
}

#endif
