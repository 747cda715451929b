/* What ARM's two instruction sets share. Each has first defined add_quad_sums(), which adds to each
 * of four sums the four products of its signed bytes. */
#ifndef RT_KERNELS_ARM_H
#define RT_KERNELS_ARM_H

#include "kernels/generic.h"

#include <arm_neon.h>
#include <string.h>

enum {
    STRIP = 16,
    QUERY_VECTORS = RT_CODE_BLOCK / 4
};

static inline int8x16_t load_strip(const uint8_t *bytes, int width, uint8_t flip) {
    uint8_t padded[STRIP];
    if (width < STRIP) {
        memset(padded, flip, sizeof padded);
        bytes = memcpy(padded, bytes, (size_t)RT_MAX(width, 0));
    }
    return vreinterpretq_s8_u8(veorq_u8(vld1q_u8(bytes), vdupq_n_u8(flip)));
}

/* Reads up to four rows of a strip, pads them with zeros, and adds them to the columns' figures. */
static inline int8x16x4_t load_rows(const uint8_t *bytes, int64_t stride, uint8_t flip, int first,
                                    int row, rt_panel *panel) {
    int width = panel->columns - first;
    int8x16x4_t four;
    int8x16_t low = row ? vld1q_s8(panel->minimum + first) : vdupq_n_s8(INT8_MAX);
    int8x16_t high = row ? vld1q_s8(panel->maximum + first) : vdupq_n_s8(INT8_MIN);
    int16x8_t halves[2] = {vdupq_n_s16(0), vdupq_n_s16(0)};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        four.val[i] = vdupq_n_s8(0);
        if (row + i >= panel->rows)
            continue;
        four.val[i] = load_strip(bytes + (row + i) * stride + (width > 0 ? first : 0), width, flip);
        low = vminq_s8(low, four.val[i]);
        high = vmaxq_s8(high, four.val[i]);
        halves[0] = vaddw_s8(halves[0], vget_low_s8(four.val[i]));
        halves[1] = vaddw_high_s8(halves[1], four.val[i]);
    }
    vst1q_s8(panel->minimum + first, low);
    vst1q_s8(panel->maximum + first, high);
    for (int64_t half = 0; half < 2; half++) {
        int32_t *sum = panel->sum + first + 8 * half;
        vst1q_s32(sum, vaddw_s16(vld1q_s32(sum), vget_low_s16(halves[half])));
        vst1q_s32(sum + 4, vaddw_high_s16(vld1q_s32(sum + 4), halves[half]));
    }
    return four;
}

static void byte_products(const int8_t *one, const int8_t *all, int64_t length,
                          const int32_t *others, int count, int32_t *products) {
    for (int i = 0; i < count; i++) {
        const int8_t *other = all + others[i] * length;
        int32x4_t sums[RT_VECTOR_BYTES / STRIP] = {{0}};
        for (int64_t j = 0; j < length; j += RT_VECTOR_BYTES)
#pragma GCC unroll 4
            for (int64_t k = 0; k < RT_VECTOR_BYTES / STRIP; k++)
                sums[k] = add_quad_sums(sums[k], vld1q_s8(one + j + k * STRIP),
                                        vld1q_s8(other + j + k * STRIP));
        products[i] =
            vaddvq_s32(vaddq_s32(vaddq_s32(sums[0], sums[1]), vaddq_s32(sums[2], sums[3])));
    }
}

/* ARM multiplies signed by signed, so the queries' bytes are taken back to their levels. */
static void screen(const rt_code_block *block, int64_t quads, const float *bias,
                   rt_screening *screening) {
    const uint32x4_t bits = {1, 2, 4, 8};
    for (int query = 0; query < screening->count; query++) {
        int32x4_t sums[QUERY_VECTORS] = {{0}};
        const int8_t *levels = block->levels;
        for (int64_t quad = 0; quad < quads; quad++, levels += (int64_t)4 * RT_CODE_BLOCK) {
            uint32_t bytes;
            memcpy(&bytes, screening->queries[query] + 4 * quad, sizeof bytes);
            int8x16_t own = vreinterpretq_s8_u8(
                vsubq_u8(vreinterpretq_u8_u32(vdupq_n_u32(bytes)), vdupq_n_u8(RT_CODE_LIMIT)));
#pragma GCC unroll 8
            for (int64_t v = 0; v < QUERY_VECTORS; v++)
                sums[v] = add_quad_sums(sums[v], own, vld1q_s8(levels + v * STRIP));
        }
        float32x4_t bar = vdupq_n_f32(screening->bars[query]);
        uint32x4_t passed = vdupq_n_u32(0);
#pragma GCC unroll 8
        for (int64_t v = 0; v < QUERY_VECTORS; v++) {
            float32x4_t terms =
                vmulq_n_f32(vmulq_f32(vcvtq_f32_s32(sums[v]), vld1q_f32(block->steps + 4 * v)),
                            screening->weights[query]);
            vst1q_f32(screening->terms[query] + 4 * v, terms);
            passed |=
                vcltq_f32(vaddq_f32(terms, vld1q_f32(bias + 4 * v)), bar) & bits << (int)(4 * v);
        }
        screening->passed[query] = vaddvq_u32(passed);
    }
}

#endif
