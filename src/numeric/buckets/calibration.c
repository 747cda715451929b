#include "numeric/buckets/calibration.h"

#include "core/pool.h"
#include "core/random.h"

#define GROUP 48             /* of the sample, in one task */
#define LOST_TO_ROUNDING 0.3 /* of the neighbours that may be missed */
#define LEAST_REACH 0.1F

typedef struct calibrator {
    const rt_buckets *buckets;
    const rt_vectors *members;
    rt_calibration *result;
    int64_t k, length;
    /* For each of the sample. */
    float *vectors;
    uint8_t *bytes;
    double *lists;
    rt_ranked *measured;
    /* For each of its true neighbours: the reach, and the length of list, that find it. */
    rt_ranked *reaches, *lengths;
} calibrator;

static float squared_gap(const float *a, const float *b, int64_t length) {
    float sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static void examine_list(const calibrator *self, int64_t sample) {
    const rt_buckets *buckets = self->buckets;
    int64_t k = self->k, length = self->length, width = buckets->coder.length;
    int32_t query = self->result->sample[sample];
    const double *nearest = self->lists + sample * (length + 1) + length - 1;
    rt_ranked *truth = self->lengths + sample * k;
    rt_ranked *measured = self->measured + sample * length;
    int64_t count =
        rt_measure_entries(self->members, query, nearest + 1 - length, length, measured);
    rt_shortlist_clear(truth, k);
    for (int32_t rank = 0; rank < count; rank++)
        rt_shortlist_offer(truth, k, (rt_ranked){measured[rank].cost, rank});
    self->result->farthest[sample] = truth[k - 1].cost;

    const float *vector = self->vectors + sample * width;
    const rt_bucket *home = buckets->buckets + buckets->bucket_of[query];
    float own = squared_gap(vector, home->centre, width),
          last = sqrtf(rt_entry_cost(nearest[1 - k]));
    for (int64_t i = 0; i < k; i++) {
        const rt_bucket *other =
            buckets->buckets + buckets->bucket_of[rt_entry_number(nearest[-truth[i].index])];
        double excess = squared_gap(vector, other->centre, width) - own;
        self->reaches[sample * k + i].cost = excess / last / rt_visited_radius(home, other);
        truth[i].cost = truth[i].index + 1;
    }
}

static void search_group(void *argument, int64_t group, int worker) {
    (void)worker;
    const calibrator *self = argument;
    const rt_buckets *buckets = self->buckets;
    int64_t first = group * GROUP, width = buckets->coder.length;
    int32_t count = (int32_t)RT_MIN(GROUP, RT_RECALL_SAMPLE - first);
    rt_code codes[GROUP];
    rt_visitor visitors[GROUP];
    for (int64_t i = 0; i < count; i++) {
        codes[i].bytes = self->bytes + (first + i) * width;
        visitors[i] = (rt_visitor){codes + i, 0, self->result->sample[first + i],
                                   self->lists + (first + i) * (self->length + 1)};
        rt_clear_entries(visitors[i].list, self->length);
        self->members->read(self->members->self, visitors[i].except,
                            self->vectors + (first + i) * width);
    }
    for (const rt_bucket *each = buckets->buckets; each < buckets->buckets + buckets->count;
         each++) {
        for (int64_t i = 0; i < count; i++) {
            buckets->coder.kernels->encode(self->vectors + (first + i) * width, each->centre, width,
                                           codes + i);
            visitors[i].squared_gap = codes[i].squares;
        }
        rt_visit_bucket(buckets, each, NULL, visitors, count, self->length);
    }
    for (int64_t i = 0; i < count; i++)
        examine_list(self, first + i);
}

static double exceeded_by(rt_ranked *values, int64_t count, double share) {
    rt_rank(values, count);
    return values[count - 1 - (int64_t)(share * (double)count)].cost;
}

retino_status rt_calibrate_search(retino_context *context, const rt_buckets *buckets,
                                  const rt_vectors *members, int32_t k, double missed,
                                  rt_calibration *calibration) {
    retino_status status;
    rt_arena arena = {0};
    int64_t length = rt_calibrated_length(k), neighbours = (int64_t)RT_RECALL_SAMPLE * k;
    calibrator self = {buckets,
                       members,
                       calibration,
                       k,
                       length,
                       RT_NEW_2D(context, &arena, float, RT_RECALL_SAMPLE, buckets->coder.length),
                       RT_NEW_2D(context, &arena, uint8_t, RT_RECALL_SAMPLE, buckets->coder.length),
                       RT_NEW_2D(context, &arena, double, RT_RECALL_SAMPLE, length + 1),
                       RT_NEW_2D(context, &arena, rt_ranked, RT_RECALL_SAMPLE, length),
                       RT_NEW(context, &arena, rt_ranked, neighbours),
                       RT_NEW(context, &arena, rt_ranked, neighbours)};
    RT_TRY(arena.status);
    for (int i = 0; i < RT_RECALL_SAMPLE; i++)
        calibration->sample[i] = (int32_t)(rt_hash(1, (uint64_t)i) % (uint64_t)members->count);
    RT_TRY(rt_parallel(context, rt_ceil_div(RT_RECALL_SAMPLE, GROUP), search_group, &self));
    int64_t needed = (int64_t)exceeded_by(self.lengths, neighbours, LOST_TO_ROUNDING * missed);
    float reach = (float)exceeded_by(self.reaches, neighbours, (1 - LOST_TO_ROUNDING) * missed);
    calibration->plan =
        (rt_search_plan){k, (int32_t)rt_ceil_div(needed, 4) * 4, fmaxf(reach, LEAST_REACH)};
    /* True neighbours in the second half of the long lists mean that more lie beyond it. */
    calibration->is_sound =
        exceeded_by(self.lengths, neighbours, missed) <= (double)(k + length) / 2;
cleanup:
    rt_arena_free(&arena);
    return status;
}

double rt_sampled_recall(const rt_calibration *calibration, const rt_ranked *lists) {
    int64_t k = calibration->plan.k, found = 0;
    for (int sample = 0; sample < RT_RECALL_SAMPLE; sample++)
        for (int64_t i = 0; i < k; i++)
            found +=
                lists[calibration->sample[sample] * k + i].cost <= calibration->farthest[sample];
    return (double)found / (double)(RT_RECALL_SAMPLE * k);
}
