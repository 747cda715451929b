/* The plain kernel of t-SNE and UMAP, which each instruction set's file compiles for itself. */
#ifndef RT_KERNELS_GENERIC_FORCES_H
#define RT_KERNELS_GENERIC_FORCES_H

#include "kernels/generic_rows.h"

#define SOFTENING 0.03F /* caps a push where UMAP's paper clips it */

/* To within 1%, from the float's bits and two parabolas. */
static inline float rough_power(float base, float exponent) {
    int32_t bits;
    memcpy(&bits, &base, sizeof bits);
    float part = (float)(bits & 0x7fffff) * 0x1p-23F;
    float scaled = exponent * ((float)bits * 0x1p-23F - 127 + 0.346F * part * (1 - part)) + 127;
    scaled = RT_MAX(scaled, 40.0F);
    scaled = RT_MIN(scaled, 200.0F);
    part = scaled - (float)(int32_t)scaled;
    bits = (int32_t)((scaled - 0.34F * part * (1 - part)) * 0x1p23F);
    memcpy(&base, &bits, sizeof base);
    return base;
}

static ALWAYS_INLINE float add_lanes(const float *lanes) {
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) +
           ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

/* The Cauchy forces give weight x q through `share`. */
static ALWAYS_INLINE float force_factor(rt_force_kind kind, float a, float b, float square,
                                        float weight, float *share) {
    if (kind == RT_CAUCHY_PULL || kind == RT_CAUCHY_PUSH) {
        float q = 1 / (1 + square);
        *share = weight * q;
        return kind == RT_CAUCHY_PULL ? *share : *share * q;
    }
    float curve = a * rough_power(square + 1e-12F, b);
    *share = 0;
    return kind == RT_CURVE_PULL ? weight * b * curve / ((1 + curve) * (square + 1e-12F))
                                 : weight * b / ((1 + curve) * (square + SOFTENING));
}

static ALWAYS_INLINE float sum_in_plane(rt_force_kind kind, const rt_bodies *bodies,
                                        const float *point, float *force) {
    float sums[3][RT_FORCE_LANES] = {{0}}, x = point[0], y = point[1], a = bodies->a, b = bodies->b;
    const float *xs = bodies->by_axis, *ys = xs + bodies->stride, *weights = bodies->weights;
    for (int64_t first = 0; first < bodies->count; first += RT_FORCE_LANES)
#pragma GCC unroll 1
        for (int lane = 0; lane < RT_FORCE_LANES; lane++) {
            float across = x - xs[first + lane], down = y - ys[first + lane], share;
            float factor = force_factor(kind, a, b, across * across + down * down,
                                        weights[first + lane], &share);
            sums[0][lane] += factor * across;
            sums[1][lane] += factor * down;
            sums[2][lane] += share;
        }
    force[0] = add_lanes(sums[0]);
    force[1] = add_lanes(sums[1]);
    return add_lanes(sums[2]);
}

static ALWAYS_INLINE float sum_in_space(rt_force_kind kind, const rt_bodies *bodies,
                                        const float *point, float *force) {
    float sums[RT_MOST_FORCE_DIMS][RT_FORCE_LANES], shares[RT_FORCE_LANES] = {0};
    memset(sums, 0, sizeof *sums * (size_t)bodies->dims);
    for (int64_t first = 0; first < bodies->count; first += RT_FORCE_LANES) {
        float factors[RT_FORCE_LANES] = {0};
        for (int axis = 0; axis < bodies->dims; axis++) {
#pragma GCC unroll 1
            for (int lane = 0; lane < RT_FORCE_LANES; lane++) {
                float gap = point[axis] - bodies->by_axis[axis * bodies->stride + first + lane];
                factors[lane] += gap * gap;
            }
        }
#pragma GCC unroll 1
        for (int lane = 0; lane < RT_FORCE_LANES; lane++) {
            float share;
            factors[lane] = force_factor(kind, bodies->a, bodies->b, factors[lane],
                                         bodies->weights[first + lane], &share);
            shares[lane] += share;
        }
        for (int axis = 0; axis < bodies->dims; axis++)
#pragma GCC unroll 1
            for (int lane = 0; lane < RT_FORCE_LANES; lane++)
                sums[axis][lane] +=
                    factors[lane] *
                    (point[axis] - bodies->by_axis[axis * bodies->stride + first + lane]);
    }
    for (int axis = 0; axis < bodies->dims; axis++)
        force[axis] = add_lanes(sums[axis]);
    return add_lanes(shares);
}

static ALWAYS_INLINE float sum_of_kind(rt_force_kind kind, const rt_bodies *bodies,
                                       const float *point, float *force) {
    return bodies->dims == 2 ? sum_in_plane(kind, bodies, point, force)
                             : sum_in_space(kind, bodies, point, force);
}

static float sum_forces(rt_force_kind kind, const rt_bodies *bodies, const float *point,
                        float *force) {
    return kind == RT_CAUCHY_PULL   ? sum_of_kind(RT_CAUCHY_PULL, bodies, point, force)
           : kind == RT_CAUCHY_PUSH ? sum_of_kind(RT_CAUCHY_PUSH, bodies, point, force)
           : kind == RT_CURVE_PULL  ? sum_of_kind(RT_CURVE_PULL, bodies, point, force)
                                    : sum_of_kind(RT_CURVE_PUSH, bodies, point, force);
}

#endif
