/* When wires are moved partway through a recording, the pattern of their correlations with the
 * channels around them changes. An analysis of variance over the epochs finds the span. An artefact
 * can do the same, so it is only a suspicion. */
#ifndef RT_CHECK_ONSET_H
#define RT_CHECK_ONSET_H

#include "check/findings/state.h"
#include "check/findings/timeline.h"

typedef struct rt_onset {
    int64_t first, end; /* rows of the timeline that differ from the rest; `first` is 0 where
                           nothing changes */
    int64_t margin;     /* rows on either side of a change, which may belong to the other */
    bool *is_changed;   /* per column of the table */
    int32_t column;     /* that changes most, by its number in the table */
    bool is_marked;     /* beyond what artefacts were seen to do */
} rt_onset;

retino_status rt_find_onset(retino_context *context, const rt_timeline *timeline,
                            const rt_check *check, rt_onset *onset);

#endif
