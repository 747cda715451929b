/* Wiring that changes partway through the recording. */
#ifndef RT_CHECK_PERIODS_H
#define RT_CHECK_PERIODS_H

#include "check/examine.h"

/* Where the wiring seems to differ in some span of rows, this examines the rows inside and
 * outside it. If their moves differ, the whole takes the longer period's map and the moves of both.
 * Otherwise it examines all the rows together. */
retino_status rt_examine_periods(retino_context *context, const rt_table_summary *table,
                                 const retino_layout_options *options, rt_check *whole);

#endif
