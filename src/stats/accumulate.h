/* Adds blocks of rows to the sums of a retino_moments, on all threads. */
#ifndef RT_STATS_ACCUMULATE_H
#define RT_STATS_ACCUMULATE_H

#include "kernels/kernels.h"
#include "stats/moments.h"

/* The most rows that one call takes. */
int64_t rt_accumulate_rows(const retino_moments *moments);

/* `scratch` is kept from call to call. When a value is of no use, `bad_cell` gets the first one's
 * index in the block and no product is added; otherwise it gets -1. */
retino_status rt_accumulate(retino_context *context, retino_moments *moments, const void *data,
                            int64_t rows, rt_buffer *scratch, int64_t *bad_cell);

retino_status rt_accumulate_shorts(retino_context *context, retino_moments *moments,
                                   const rt_kernels *kernels, const void *data, int64_t rows,
                                   rt_buffer *scratch);

/* Makes room for `gap_sums`, if the moments have none yet. */
retino_status rt_moments_allow_gaps(retino_context *context, retino_moments *moments);

#endif
