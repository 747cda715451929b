#include "manifold/forces/sampled_pushes.h"

#include "core/pool.h"

#define SAMPLED 32 /* about as many as UMAP's defaults draw for a point in an epoch */
#define MOST_POOLED 16384
#define BAND 512

retino_status rt_new_push_sampler(retino_context *context, rt_arena *arena, const rt_field *field,
                                  uint64_t seed, rt_push_sampler *sampler) {
    int64_t pooled = RT_MIN((int64_t)4 * field->count, MOST_POOLED) + SAMPLED;
    *sampler = (rt_push_sampler){field,
                                 rt_random_stream(seed, 6),
                                 0,
                                 pooled,
                                 RT_NEW_2D(context, arena, float, field->dims, pooled),
                                 RT_NEW(context, arena, float, SAMPLED)};
    for (int i = 0; sampler->weights && i < SAMPLED; i++)
        sampler->weights[i] = 1.0F / SAMPLED;
    return arena->status;
}

static void push_band(void *argument, int64_t band, int worker) {
    const rt_push_sampler *self = argument;
    const rt_field *field = self->field;
    rt_random random = rt_random_stream(self->draw, (uint64_t)band);
    rt_bodies bodies = field->lists[worker].bodies;
    bodies.weights = self->weights;
    bodies.count = SAMPLED;
    bodies.stride = self->pooled;
    for (int64_t point = band * BAND; point < RT_MIN((band + 1) * BAND, field->count); point++) {
        bodies.by_axis = self->pool + rt_random_below(&random, (int32_t)self->pooled - SAMPLED);
        field->kernels->sum_forces(RT_CURVE_PUSH, &bodies, field->points + point * field->dims,
                                   field->pushes + point * field->dims);
    }
}

retino_status rt_push_by_sample(retino_context *context, rt_push_sampler *sampler) {
    const rt_field *field = sampler->field;
    for (int64_t i = 0; i < sampler->pooled; i++) {
        const float *point =
            field->points + (int64_t)rt_random_below(&sampler->random, field->count) * field->dims;
        for (int axis = 0; axis < field->dims; axis++)
            sampler->pool[axis * sampler->pooled + i] = point[axis];
    }
    sampler->draw = rt_random_bits(&sampler->random);
    return rt_parallel(context, rt_ceil_div(field->count, BAND), push_band, sampler);
}
