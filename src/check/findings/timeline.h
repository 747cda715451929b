/* The sampled rows of a recording in the order of time, which a long one is not read in. */
#ifndef RT_CHECK_FINDINGS_TIMELINE_H
#define RT_CHECK_FINDINGS_TIMELINE_H

#include "layout/table.h"

/* Differences over so many rows are free of drift. Over fewer, those of a slow signal are mostly
 * noise. */
#define RT_STEP_ROWS 4

typedef struct rt_timeline {
    const rt_table_summary *table;
    int64_t rows;
    rt_keyed stretches[RT_MOST_STRETCHES]; /* by their first row in the input */
} rt_timeline;

rt_timeline rt_order_sample(const rt_table_summary *table);

const void *rt_timeline_row(const rt_timeline *timeline, int64_t row);

/* The row's number in the user's input. */
int64_t rt_timeline_input_row(const rt_timeline *timeline, int64_t row);

/* The rows from `first` up to `end`, or all but those. */
typedef struct rt_period {
    int64_t first, end;
    bool is_outside;
} rt_period;

static inline int64_t rt_period_rows(const rt_timeline *timeline, rt_period period) {
    return period.is_outside ? timeline->rows - (period.end - period.first)
                             : period.end - period.first;
}

/* Summarises them as a table of their own. The caller frees the zeroed `table` whatever this
 * returns. */
retino_status rt_summarise_period(retino_context *context, const rt_timeline *timeline,
                                  rt_period period, const retino_layout_options *options,
                                  rt_table_summary *table);

#endif
