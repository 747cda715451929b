/* The wide route's columns in a byte a row: good enough to tell which are close. */
#ifndef RT_STATS_SKETCH_H
#define RT_STATS_SKETCH_H

#include "numeric/byte_vectors.h"
#include "stats/correlations.h"

/* Whether a search on a sketch of so many columns is likely to be quicker than all pairs. */
bool rt_is_worth_sketching(const retino_moments *moments, int32_t columns);

/* It may borrow from the correlations. */
retino_status rt_sketch_columns(retino_context *context, rt_arena *arena,
                                const rt_correlations *columns, rt_byte_vectors *sketch);

#endif
