/* The sampled rows of a recording in the order of time, which a long one is not read in. */
#ifndef RT_CHECK_TIMELINE_H
#define RT_CHECK_TIMELINE_H

#include "layout/table.h"

typedef struct rt_timeline {
    const rt_table_summary *table;
    int64_t rows;
    rt_keyed stretches[RT_MOST_STRETCHES]; /* by their first row in the input */
} rt_timeline;

rt_timeline rt_order_sample(const rt_table_summary *table);

const void *rt_timeline_row(const rt_timeline *timeline, int64_t row);

/* The row's number in the user's input. */
int64_t rt_timeline_input_row(const rt_timeline *timeline, int64_t row);

/* Summarises the rows from `first` up to `end` as a table of their own. The caller frees the zeroed
 * `period` whatever this returns. */
retino_status rt_summarise_period(retino_context *context, const rt_timeline *timeline,
                                  int64_t first, int64_t end, const retino_layout_options *options,
                                  rt_table_summary *period);

#endif
