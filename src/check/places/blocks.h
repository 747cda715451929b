/* Patterns in the order of the channels, as a connector or a cable gives them. */
#ifndef RT_CHECK_PLACES_BLOCKS_H
#define RT_CHECK_PLACES_BLOCKS_H

#include "check/findings/faults.h"

/* One or two runs of channels, from `first` to `last`. */
typedef struct rt_block_fault {
    rt_pattern pattern;
    int32_t first, last;
    int32_t distance; /* of a shift, or to the run that this one is exchanged with */
    bool is_in_pairs; /* of an interleaving: odd and even are exchanged */
} rt_block_fault;

/* `source` has, for each channel, the one whose place on the map it truly has; -1 where that is not
 * known. Finds the pattern that begins at or just before `start`, a channel that has moved, and
 * which a `share` of its channels follow. */
rt_block_fault rt_find_block(const int32_t *source, int32_t channels, int32_t start, double share);

/* Whether the block lies among the channels, and its two runs apart. */
bool rt_is_block_sound(rt_block_fault block, int32_t channels);

/* The source that the pattern gives a channel; -1 for one outside it. */
int32_t rt_block_source(rt_block_fault block, int32_t channel);

#endif
