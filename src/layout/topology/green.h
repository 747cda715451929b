#ifndef RT_LAYOUT_TOPOLOGY_GREEN_H
#define RT_LAYOUT_TOPOLOGY_GREEN_H

#include "stats/partners/partner_graph.h"

/* Marks the `count` columns that would be the green pixels of a Bayer mosaic. Partners alone tell
 * them where the colours differ much, and casts where they differ little. */
retino_status rt_find_green(retino_context *context, const rt_partner_graph *usable, int32_t count,
                            bool uses_casts, bool *is_green);

#endif
