/* Two columns that are nearly always at rest correlate far beyond the usual level of chance as soon
 * as a few of their events fall in the same rows. */
#ifndef RT_LAYOUT_COLUMNS_RARE_EVENTS_H
#define RT_LAYOUT_COLUMNS_RARE_EVENTS_H

#include "stats/partners/partner_graph.h"

/* Gives the status of noise to the columns of rare events that meet their strongest partner's no
 * more often than chance would have it. `status` is per column of the table. */
retino_status rt_mark_coincidences(retino_context *context, const rt_partner_graph *varying,
                                   uint8_t *status);

#endif
