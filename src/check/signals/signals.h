/* The faults that a channel's signal shows wherever it lies. No gain alone, however high or low, is
 * one. Each of these adds its faults, and sets their columns aside. */
#ifndef RT_CHECK_SIGNALS_SIGNALS_H
#define RT_CHECK_SIGNALS_SIGNALS_H

#include "check/signals/epochs.h"

/* A raw file that was read with the wrong number of channels leaves the check undecided. */
retino_status rt_test_channel_count(retino_context *context, const rt_timeline *timeline,
                                    rt_check *self);

/* Channels that are clipped, or flat for a part of the time. */
retino_status rt_find_stuck(retino_context *context, const rt_timeline *timeline, rt_check *self);

/* Those that are dead, noisy, inverted or bridged for a part of the time. A wire that is moved can
 * look so too. */
retino_status rt_find_episodes(retino_context *context, const rt_timeline *timeline,
                               rt_check *self);

/* Dead and noisy channels. Where too few correlate to tell, it names none, and leaves the check
 * undecided. */
retino_status rt_find_dead(retino_context *context, rt_check *self);

/* Bridges and copies, among the usable columns. */
retino_status rt_find_bridged(retino_context *context, rt_check *self);

/* For a recording that could not test the map: all its channels may carry one signal. */
retino_status rt_find_all_alike(retino_context *context, rt_check *self);

/* Whether any usable column runs against most of its strongest partners. */
bool rt_may_have_inversions(const rt_check *self);

/* It needs each column's neighbours, so it comes after the map is corrected. It asks the plain
 * values, and then the clearest view. */
retino_status rt_find_inverted(retino_context *context, const rt_timeline *timeline,
                               rt_check *self);

#endif
