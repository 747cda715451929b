/* A few large events rule the correlations of a video, so pixels are compared by the mean of
 * ln(1 + difference^2), which listens to the quiet frames too. The lists are found by neighbour
 * descent: each pixel is offered the likest of its likest. */
#include "core/pool.h"
#include "layout/prediction/frames.h"
#include "layout/prediction/tuning.h"

#include <string.h>

enum {
    BATCH = 256, /* pixels in a task */
    SIDES = 4,
    AROUND = 12
};

typedef struct descent {
    rt_frames *frames;
    const rt_partners *partners; /* NULL after the first round */
    int32_t *next, *seen_by;     /* the latter for each worker */
    /* A smooth pixel is like all others, and would crowd the lists. So the mean surprise at its
     * nearest is taken off. */
    float *hubness, *next_hubness;
    int32_t *admirers; /* pixels x DESCENT_REACH, which list this one near their top; else itself */
    int32_t stamp;
} descent;

typedef struct listing {
    int32_t pixel, stamp, *seen_by;
    rt_ranked best[RT_ALIKE], nearest[AROUND];
} listing;

static void offer(const descent *self, listing *own, int32_t other) {
    const rt_frames *frames = self->frames;
    if (own->seen_by[other] == own->stamp)
        return;
    own->seen_by[other] = own->stamp;
    float surprise =
        frames->kernels->surprise(rt_values_of(frames, own->pixel), rt_values_of(frames, other),
                                  frames->ones, frames->length) /
        (float)frames->count;
    rt_shortlist_offer(own->nearest, AROUND, (rt_ranked){surprise, other});
    rt_shortlist_offer(own->best, frames->listed,
                       (rt_ranked){surprise - HUB_SHARE * self->hubness[other], other});
}

static void offer_candidates(const descent *self, listing *own) {
    const rt_frames *frames = self->frames;
    if (self->partners) {
        for (int i = 0; i < self->partners->length; i++)
            offer(self, own, rt_partners_of(self->partners, own->pixel)[i].index);
        for (int32_t i = 1; own->best[frames->listed - 1].index == INT32_MAX; i++)
            offer(self, own, (own->pixel + i) % frames->pixels);
        return;
    }
    const int32_t *list = rt_alike_of(frames, own->pixel);
    int reach = RT_MIN(DESCENT_REACH, frames->listed);
    for (int i = 0; i < frames->listed; i++)
        offer(self, own, list[i]);
    for (int i = 0; i < 2 * reach; i++) {
        int32_t near =
            i < reach ? list[i] : self->admirers[(int64_t)own->pixel * DESCENT_REACH + i - reach];
        offer(self, own, near);
        for (int j = 0; j < RT_MIN(2 * reach, frames->listed); j++)
            offer(self, own, rt_alike_of(frames, near)[j]);
    }
}

static float mean_cost(const rt_ranked *list, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += list[i].cost;
    return (float)(sum / count);
}

static void relist(void *argument, int64_t batch, int worker) {
    const descent *self = argument;
    rt_frames *frames = self->frames;
    for (int64_t pixel = batch * BATCH; pixel < RT_MIN((batch + 1) * BATCH, frames->pixels);
         pixel++) {
        listing own = {(int32_t)pixel, self->stamp + (int32_t)pixel,
                       self->seen_by + (int64_t)worker * frames->pixels};
        rt_shortlist_clear(own.best, RT_ALIKE);
        rt_shortlist_clear(own.nearest, AROUND);
        own.seen_by[pixel] = own.stamp;
        offer_candidates(self, &own);
        for (int i = 0; i < frames->listed; i++)
            self->next[pixel * frames->listed + i] = own.best[i].index;
        frames->baseline[pixel] = mean_cost(own.nearest, SIDES);
        self->next_hubness[pixel] = mean_cost(own.nearest, AROUND);
    }
}

static void list_admirers(const descent *self) {
    const rt_frames *frames = self->frames;
    for (int64_t i = 0; i < (int64_t)frames->pixels * DESCENT_REACH; i++)
        self->admirers[i] = (int32_t)(i / DESCENT_REACH);
    for (int rank = 0; rank < DESCENT_REACH; rank++)
        for (int32_t pixel = 0; pixel < frames->pixels; pixel++) {
            int32_t liked = rt_alike_of(frames, pixel)[rank];
            int32_t *slot = self->admirers + (int64_t)liked * DESCENT_REACH;
            for (int i = 0; i < DESCENT_REACH - 1 && *slot != liked; i++)
                slot++;
            *slot = *slot == liked ? pixel : *slot;
        }
}

retino_status rt_list_alike(retino_context *context, rt_arena *arena, const rt_partners *partners,
                            rt_frames *frames) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t pixels = frames->pixels;
    frames->listed = RT_MIN(RT_ALIKE, pixels - 1);
    frames->alike = RT_NEW_2D(context, arena, int32_t, pixels, frames->listed);
    frames->baseline = RT_NEW(context, arena, float, pixels);
    descent self = {frames,
                    partners,
                    RT_NEW_2D(context, &scratch, int32_t, pixels, frames->listed),
                    RT_NEW_2D(context, &scratch, int32_t, context->threads, pixels),
                    RT_NEW(context, &scratch, float, pixels),
                    RT_NEW(context, &scratch, float, pixels),
                    RT_NEW_2D(context, &scratch, int32_t, pixels, DESCENT_REACH),
                    1};
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    for (int round = 0; round <= DESCENT_ROUNDS; round++, self.stamp += pixels) {
        RT_TRY(rt_parallel_stage(context, "comparing pixels", rt_ceil_div(pixels, BATCH), relist,
                                 &self));
        memcpy(frames->alike, self.next, sizeof(int32_t) * (size_t)pixels * (size_t)frames->listed);
        memcpy(self.hubness, self.next_hubness, sizeof(float) * (size_t)pixels);
        list_admirers(&self);
        self.partners = NULL;
    }
cleanup:
    rt_arena_free(&scratch);
    return status;
}
