/* A band of frequencies, in which every frequency counts alike. */
#ifndef RT_LAYOUT_VIEWS_BAND_H
#define RT_LAYOUT_VIEWS_BAND_H

#include "layout/views/values.h"

/* How many values of each column the stretches hold in the band. */
int64_t rt_count_band_rows(const rt_time_sample *stretches, rt_view view);

/* Its rows are the cosine transforms of the stretches, one for each frequency, each scaled to
 * length
 * 1. So a line of hum, a drift or a burst is only a few rows among many, however loud. */
retino_status rt_see_band(retino_context *context, const rt_value_reader *reader,
                          const rt_time_sample *stretches, rt_view view, rt_seen *seen);

/* Whether rows that are close in order are alike, as moments in time are and examples are not. */
retino_status rt_test_order(retino_context *context, const rt_correlations *plain,
                            const rt_time_sample *stretches, bool *is_ordered);

#endif
