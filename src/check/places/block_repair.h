/* Cables and connectors move channels in blocks. There are so few such patterns that the judge can
 * choose among them exactly, even where the fresh fit has slips of its own. */
#ifndef RT_CHECK_PLACES_BLOCK_REPAIR_H
#define RT_CHECK_PLACES_BLOCK_REPAIR_H

#include "check/places/change.h"
#include "check/places/fresh_fit.h"

/* Makes, in the change's map, the moves of blocks that both the fresh fit and the judge support. */
retino_status rt_repair_blocks(retino_context *context, const rt_check *check,
                               const rt_fresh_fit *fresh, rt_change *change);

#endif
