/* Colour: several columns at each site. */
#ifndef RT_LAYOUT_METHODS_CHANNEL_ORDER_H
#define RT_LAYOUT_METHODS_CHANNEL_ORDER_H

#include "stats/partners/partners.h"

#include <retino/layout.h>

typedef struct rt_colour_groups {
    int32_t count;
    int channels;
    int32_t *members; /* count x channels: indices of usable columns, or -1 */
} rt_colour_groups;

/* Reorders each group's members so that a slot holds the same channel in all. `site_partners` has
 * the groups that lie near each. */
retino_status rt_order_channels(retino_context *context, const rt_correlations *usable,
                                const rt_partners *site_partners, rt_colour_groups *groups);

#endif
