#include "check/places/block_repair.h"

#include "check/places/blocks.h"
#include "check/places/tuning.h"

#include <string.h>

typedef struct repairer {
    const rt_fresh_fit *fresh;
    rt_change *change;
    int32_t channels;
    const int32_t *index;      /* of each channel among the judge's columns, or -1 */
    int32_t *site_of, *before; /* per channel, the faulty ones too */
    int32_t *holder, *source;
    rt_block_fault best;
    double gain;
} repairer;

/* For each channel, the one that now has the site which the fit gives it. */
static void list_sources(const repairer *self) {
    memset(self->holder, RT_NO_COLUMN,
           sizeof *self->holder * (size_t)self->fresh->judge.sites->count);
    for (int32_t channel = 0; channel < self->channels; channel++)
        if (self->site_of[channel] != RT_NO_SITE)
            self->holder[self->site_of[channel]] = channel;
    for (int32_t channel = 0; channel < self->channels; channel++)
        self->source[channel] =
            self->index[channel] < 0
                ? -1
                : self->holder[self->fresh->found.site_of[self->index[channel]]];
}

/* False where the block has a channel that is not on the map. Gives the share of its moves that the
 * fit makes too. */
static bool propose_block(const repairer *self, rt_block_fault block, double *agreeing) {
    double moves = 1e-9;
    *agreeing = 0;
    for (int32_t channel = block.first; channel < self->channels; channel++) {
        int32_t source = rt_block_source(block, channel);
        if (source >= 0 && self->site_of[source] == RT_NO_SITE)
            return false;
        if (source < 0 || source == channel || self->index[channel] < 0)
            continue;
        rt_propose_move(self->change, self->index[channel], self->site_of[source]);
        *agreeing += self->source[channel] == source;
        moves++;
    }
    *agreeing /= moves;
    return true;
}

static void offer_block(repairer *self, rt_block_fault block) {
    double agreeing;
    if (rt_is_block_sound(block, self->channels) && propose_block(self, block, &agreeing) &&
        agreeing >= FIT_AGREES) {
        rt_change_weight weight = rt_weigh_change(self->change);
        if (weight.gain > self->gain && rt_is_supported(self->change, weight, LEAST_SUPPORT)) {
            self->best = block;
            self->gain = weight.gain;
        }
    }
    rt_end_change(self->change, false);
}

/* The fit may have slipped at the ends of a block, so the judge sets them. */
static void offer_variants(repairer *self, rt_block_fault block) {
    for (int first = -END_SLIP; first <= END_SLIP; first++) {
        for (int last = -END_SLIP; last <= END_SLIP; last++) {
            rt_block_fault variant = block;
            variant.first += first;
            variant.last += last;
            offer_block(self, variant);
            /* A block that is shifted by more than one may keep either of its two parts' distances.
             */
            variant.distance += block.distance < 0 ? first - last : last - first;
            if (block.pattern == RT_SHIFTED && variant.distance != 0)
                offer_block(self, variant);
        }
    }
}

static retino_status find_best_block(retino_context *context, repairer *self) {
    rt_block_fault last = {0};
    list_sources(self);
    self->best = last;
    self->gain = 0;
    for (int32_t start = 0; start < self->channels; start++) {
        /* Every channel of a long run that has moved alike would find nearly the same block. */
        bool is_inside = last.pattern && start > last.first + END_SLIP &&
                         self->source[start] == rt_block_source(last, start);
        if (self->source[start] < 0 || self->source[start] == start || is_inside)
            continue;
        RT_CHECK(rt_poll(context));
        rt_block_fault block = rt_find_block(self->source, self->channels, start, FIT_AGREES);
        if (block.pattern)
            offer_variants(self, last = block);
    }
    return RETINO_OK;
}

retino_status rt_repair_blocks(retino_context *context, const rt_check *check,
                               const rt_fresh_fit *fresh, rt_change *change) {
    rt_arena *arena = check->arena;
    int32_t channels = (int32_t)check->moments->columns;
    size_t bytes = sizeof(int32_t) * (size_t)channels;
    repairer self = {fresh,
                     change,
                     channels,
                     rt_index_columns(context, arena, &fresh->graph.columns),
                     RT_NEW(context, arena, int32_t, channels),
                     RT_NEW(context, arena, int32_t, channels),
                     RT_NEW(context, arena, int32_t, check->sites.count),
                     RT_NEW(context, arena, int32_t, channels)};
    RT_CHECK(arena->status);
    memcpy(self.site_of, check->site_of, bytes);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double agreeing;
        RT_CHECK(find_best_block(context, &self));
        if (!self.best.pattern)
            break;
        propose_block(&self, self.best, &agreeing);
        rt_end_change(change, true);
        memcpy(self.before, self.site_of, bytes);
        for (int32_t channel = 0; channel < channels; channel++)
            if (rt_block_source(self.best, channel) >= 0)
                self.site_of[channel] = self.before[rt_block_source(self.best, channel)];
    }
    return RETINO_OK;
}
