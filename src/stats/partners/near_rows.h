/* Each sampled row's nearest others, once the columns are standardised. */
#ifndef RT_STATS_PARTNERS_NEAR_ROWS_H
#define RT_STATS_PARTNERS_NEAR_ROWS_H

#include "numeric/nearest.h"
#include "stats/correlations.h"

/* Of the first `count` rows of the sample. Fills count x k `near`, and gives the rows' values. */
retino_status rt_find_near_rows(retino_context *context, rt_arena *arena,
                                const rt_correlations *correlations, int32_t count, int32_t k,
                                rt_ranked *near, rt_float_rows *rows);

#endif
