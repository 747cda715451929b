#ifndef RT_LAYOUT_TOPOLOGY_GREEN_H
#define RT_LAYOUT_TOPOLOGY_GREEN_H

#include "stats/partners/partner_graph.h"

/* Marks the `count` columns that would be the green pixels of a Bayer mosaic. Colour casts tell
 * them where partners are too noisy to, but blur the rim. */
retino_status rt_find_green(retino_context *context, const rt_partner_graph *usable, int32_t count,
                            bool uses_casts, bool *is_green);

#endif
