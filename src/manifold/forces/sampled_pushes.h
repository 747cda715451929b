/* The pushes of a few random others, for UMAP. */
#ifndef RT_MANIFOLD_FORCES_SAMPLED_PUSHES_H
#define RT_MANIFOLD_FORCES_SAMPLED_PUSHES_H

#include "core/random.h"
#include "manifold/forces/field.h"

typedef struct rt_push_sampler {
    const rt_field *field;
    rt_random random;
    uint64_t draw;
    int64_t pooled;
    float *pool, *weights; /* random points by axis, of which each point takes a stretch */
} rt_push_sampler;

retino_status rt_new_push_sampler(retino_context *context, rt_arena *arena, const rt_field *field,
                                  uint64_t seed, rt_push_sampler *sampler);

/* Sets the field's RT_CURVE_PUSH to the mean over a fresh sample. */
retino_status rt_push_by_sample(retino_context *context, rt_push_sampler *sampler);

#endif
