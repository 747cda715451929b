/* Faults that hold for only a part of the recording. */
#ifndef RT_CHECK_PERIODS_H
#define RT_CHECK_PERIODS_H

#include "check/examine.h"

/* Where the wiring seems to change at some moment, this examines the rows before and after it. If
 * their faults differ, the whole takes the longer period's map, and the faults of both. */
retino_status rt_compare_periods(retino_context *context, const rt_table_summary *table,
                                 const retino_places *map, const retino_layout_options *options,
                                 rt_check *whole);

#endif
