/* Whether the recording bears out a repaired map, and which of its channels it could test. */
#ifndef RT_CHECK_VERDICT_H
#define RT_CHECK_VERDICT_H

#include "check/repair.h"

/* Fills in the check's agreements. Where it leaves the verdict undecided, it undoes the repair. */
retino_status rt_reach_verdict(retino_context *context, const rt_fresh_fit *fresh,
                               rt_map_repair *repair, rt_check *check);

#endif
