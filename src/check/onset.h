/* When a wire is moved partway through a recording, the regression of its channel on its
 * partners changes. Chow's test (1960) finds the span, at a few products for each sampled value.
 * An artefact can do the same, so what it finds is only a suspicion. */
#ifndef RT_CHECK_ONSET_H
#define RT_CHECK_ONSET_H

#include "check/findings/timeline.h"

typedef struct rt_onset {
    int64_t first, end; /* rows of the timeline that differ from the rest; `first` is 0 where
                           nothing changes */
    int64_t margin;     /* rows on either side of a change, which may belong to the other */
    bool *is_changed;   /* per column of the table */
    int32_t column;     /* that changes most, by its number in the table */
    bool is_marked;     /* beyond what artefacts were seen to do */
} rt_onset;

retino_status rt_find_onset(retino_context *context, rt_arena *arena, const rt_timeline *timeline,
                            const rt_partner_graph *usable, rt_onset *onset);

#endif
