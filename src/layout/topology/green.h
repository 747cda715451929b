#ifndef RT_LAYOUT_TOPOLOGY_GREEN_H
#define RT_LAYOUT_TOPOLOGY_GREEN_H

#include "stats/partners/partner_graph.h"

/* Marks the half of the columns that would be the green pixels of a Bayer mosaic. */
retino_status rt_find_green(retino_context *context, const rt_partner_graph *usable,
                            bool *is_green);

#endif
