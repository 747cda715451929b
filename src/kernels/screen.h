/* The tile of `screen`, for an instruction set that has first defined:
 *   `lanes` and `real_lanes`, vectors of int32 and of float,
 *   add_quads(), which adds each lane's four products of unsigned and signed bytes,
 *   to_high_half(), which leaves the low 16 bits of each sum as its lane's high 16, and
 *   lanes_under(), which gives a bit for each lane that is under the bar. */
#ifndef RT_KERNELS_SCREEN_H
#define RT_KERNELS_SCREEN_H

#include "kernels/generic_rows.h"

#include <string.h>

enum {
    CODES_PER_VECTOR = sizeof(lanes) / sizeof(int32_t),
    STRIP_CODES = 2 * CODES_PER_VECTOR
};

static ALWAYS_INLINE void screen_strip(const rt_code_block *block, int64_t quads, int64_t first,
                                       const float *bias, int count, rt_screening *screening) {
    lanes sums[2 * RT_CODE_QUERIES];
    const int8_t *levels = block->levels + 4 * first;
#pragma GCC unroll 12
    for (int64_t i = 0; i < 2 * (int64_t)count; i++)
        sums[i] = ((const lanes *)(block->offsets + first))[i % 2];
    for (int64_t quad = 0; quad < quads; quad++, levels += (int64_t)4 * RT_CODE_BLOCK) {
#pragma GCC unroll 12
        for (int i = 0; i < 2 * count; i++) {
            int32_t query;
            memcpy(&query, screening->queries[i / 2] + 4 * quad, sizeof query);
            sums[i] = add_quads(sums[i], query, ((const lanes *)levels)[i % 2]);
        }
    }
#pragma GCC unroll 12
    for (int64_t i = 0; i < 2 * (int64_t)count; i++) {
        int64_t at = first + i % 2 * CODES_PER_VECTOR;
        real_lanes biases, terms = __builtin_convertvector(to_high_half(sums[i]), real_lanes) *
                                   (*(const real_lanes *)(block->steps + at) * 0x1p-16F) *
                                   screening->weights[i / 2];
        memcpy(&biases, bias + at, sizeof biases);
        memcpy(screening->terms[i / 2] + at, &terms, sizeof terms);
        uint32_t passed = lanes_under(terms + biases, screening->bars[i / 2]) << at;
        screening->passed[i / 2] = at ? screening->passed[i / 2] | passed : passed;
    }
}

static ALWAYS_INLINE void screen_for(const rt_code_block *block, int64_t quads, const float *bias,
                                     int count, rt_screening *screening) {
#pragma GCC unroll 2
    for (int64_t first = 0; first < RT_CODE_BLOCK; first += STRIP_CODES)
        screen_strip(block, quads, first, bias, count, screening);
}

/* A count that the compiler knows keeps the sums in registers. */
static void screen(const rt_code_block *block, int64_t quads, const float *bias,
                   rt_screening *screening) {
    switch (screening->count) {
    case 1:
        screen_for(block, quads, bias, 1, screening);
        break;
    case 2:
        screen_for(block, quads, bias, 2, screening);
        break;
    case 3:
        screen_for(block, quads, bias, 3, screening);
        break;
    case 4:
        screen_for(block, quads, bias, 4, screening);
        break;
    case 5:
        screen_for(block, quads, bias, 5, screening);
        break;
    default:
        screen_for(block, quads, bias, RT_CODE_QUERIES, screening);
    }
}

#endif
