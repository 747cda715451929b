/* Whether the recording bears out a repaired map, and which of its channels it could test. */
#ifndef RT_CHECK_PLACES_VERDICT_H
#define RT_CHECK_PLACES_VERDICT_H

#include "check/places/repair.h"

/* Whether the repaired map is borne out, with no rival and no column that contradicts it. */
bool rt_is_settled(const rt_fresh_fit *fresh, const rt_map_repair *repair);

/* Fills in the check's agreements. Where it leaves the verdict undecided, it undoes the repair. */
retino_status rt_reach_verdict(retino_context *context, const rt_fresh_fit *fresh,
                               rt_map_repair *repair, rt_check *check);

#endif
