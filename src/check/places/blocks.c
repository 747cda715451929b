#include "check/places/blocks.h"

#include <stdlib.h>

enum {
    LEAST_BLOCK = 4, /* fewer channels are told as swaps and cycles */
    SHIFTS_TRIED = 4 /* from the first few channels, as one may have slipped */
};

/* Dealing takes channels 0, 1, 2, 3, ... to 0, half, 1, half + 1, ..., and `distance` 1 undoes it.
 */
static int32_t interleaved_offset(rt_block_fault block, int32_t offset) {
    int32_t half = (block.last - block.first + 2) / 2;
    if (block.is_in_pairs)
        return offset ^ 1;
    if (block.distance)
        return offset < half ? 2 * offset : 2 * (offset - half) + 1;
    return offset / 2 + offset % 2 * half;
}

int32_t rt_block_source(rt_block_fault block, int32_t channel) {
    int32_t length = block.last - block.first + 1, offset = channel - block.first;
    if (block.pattern == RT_EXCHANGED && offset >= block.distance &&
        offset < block.distance + length)
        return channel - block.distance;
    if (offset < 0 || offset >= length)
        return -1;
    switch (block.pattern) {
    case RT_REVERSED:
        return block.last - offset;
    case RT_SHIFTED:
        return block.first + (offset + block.distance + length) % length;
    case RT_EXCHANGED:
        return channel + block.distance;
    case RT_INTERLEAVED:
        return block.first + interleaved_offset(block, offset);
    default:
        return -1;
    }
}

static int32_t last_moved(rt_block_fault block) {
    return block.last + (block.pattern == RT_EXCHANGED ? block.distance : 0);
}

bool rt_is_block_sound(rt_block_fault block, int32_t channels) {
    int32_t length = block.last - block.first + 1;
    return block.first >= 0 && length > 1 && last_moved(block) < channels &&
           (block.pattern != RT_EXCHANGED || block.distance >= length) &&
           (block.pattern != RT_SHIFTED || abs(block.distance) < length) &&
           (!block.is_in_pairs || length % 2 == 0);
}

typedef struct finder {
    const int32_t *source;
    int32_t channels;
    double share;
    rt_block_fault best;
    int32_t most;
} finder;

/* The pattern that explains most moves wins, less those that it gets wrong. */
static void try_block(finder *self, rt_block_fault block) {
    int32_t right = 0, wrong = 0;
    if (!rt_is_block_sound(block, self->channels))
        return;
    for (int32_t channel = block.first; channel <= last_moved(block); channel++) {
        int32_t expected = rt_block_source(block, channel);
        if (expected < 0 || self->source[channel] < 0)
            continue;
        right += expected == self->source[channel] && expected != channel;
        wrong += expected != self->source[channel];
    }
    if (right >= LEAST_BLOCK && right >= self->share * (right + wrong) &&
        right - wrong > self->most) {
        self->best = block;
        self->most = right - wrong;
    }
}

/* The last channel of the run from `first` whose sources lie `distance` on, or for 0 are each
 * other's in pairs. It passes over a slip or two. */
static int32_t end_of_run(const finder *self, int32_t first, int32_t distance) {
    int32_t last = first;
    for (int32_t channel = first; channel < self->channels && channel <= last + SHIFTS_TRIED + 1;
         channel++)
        if (self->source[channel] ==
            (distance ? channel + distance : first + ((channel - first) ^ 1)))
            last = channel;
    return last;
}

static void try_from(finder *self, int32_t first, int32_t witness) {
    int32_t source = self->source[witness], distance = source - witness;
    if (source < 0 || distance == 0)
        return;
    int32_t last = end_of_run(self, witness, distance);
    try_block(self, (rt_block_fault){RT_REVERSED, first, source + witness - first});
    if (distance > last - first)
        try_block(self, (rt_block_fault){RT_EXCHANGED, first, last, distance});
    /* The shorter part of a shifted block is the one that wraps around. */
    int32_t end = distance > 0 ? last + distance : last, length = end - first + 1;
    if (abs(distance) < length)
        try_block(self, (rt_block_fault){RT_SHIFTED, first, end,
                                         2 * distance > length ? distance - length : distance});
    for (int32_t odd = 0; witness == first && odd < 2; odd++) {
        /* The first channel of a dealt block stays. */
        try_block(self, (rt_block_fault){RT_INTERLEAVED, first - 1,
                                         first - 2 + 2 * (source - first + 1) - odd});
    }
}

rt_block_fault rt_find_block(const int32_t *source, int32_t channels, int32_t start, double share) {
    finder self = {source, channels, share};
    int32_t last_paired = end_of_run(&self, start, 0);
    try_block(&self, (rt_block_fault){RT_INTERLEAVED, start, start + ((last_paired - start) | 1),
                                      .is_in_pairs = true});
    for (int32_t witness = start; witness < RT_MIN(start + SHIFTS_TRIED, channels); witness++)
        try_from(&self, start, witness);
    for (int32_t half = start + 1; half < channels; half++)
        for (int32_t odd = 0; source[half] == start && odd < 2; odd++)
            try_block(&self, (rt_block_fault){RT_INTERLEAVED, start - 1,
                                              start - 2 + 2 * (half - start + 1) - odd, 1});
    return self.best;
}
