/* Names the moves of a repair as an engineer would. */
#ifndef RT_CHECK_PLACES_PATTERNS_H
#define RT_CHECK_PLACES_PATTERNS_H

#include "check/places/repair.h"

/* Corrects the check's sites, and adds a fault for each pattern, cycle or swap. */
retino_status rt_name_moves(retino_context *context, const rt_fresh_fit *fresh,
                            const rt_map_repair *repair, rt_check *check);

#endif
