/* Pairs of channels, whose correlations a report draws against their distances. */
#ifndef RT_CHECK_PLACES_PAIRS_H
#define RT_CHECK_PLACES_PAIRS_H

#include "check/places/repair.h"

/* Fills in the check's pairs. They are the same before and after the repair, and favour neither. */
retino_status rt_sample_pairs(retino_context *context, const rt_fresh_fit *fresh,
                              const rt_map_repair *repair, rt_check *check);

#endif
