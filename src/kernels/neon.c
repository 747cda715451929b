/* NEON, which every ARM64 processor has. Bytes are widened, as sums of their products would wrap.
 */
#include <arm_neon.h>

static inline int32x4_t add_quad_sums(int32x4_t sums, int8x16_t a, int8x16_t b) {
    int32x4_t low = vpaddlq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)));
    return vaddq_s32(sums, vpaddq_s32(low, vpaddlq_s16(vmull_high_s8(a, b))));
}

#include "kernels/arm.h"

enum {
    TILE_ROWS = 4
};

/* A panel holds the rows in turn, as int16. */
static void pack(const uint8_t *bytes, int64_t stride, uint8_t flip, rt_panel *panel) {
    memset(panel->sum, 0, sizeof panel->sum);
    for (int row = 0; row < panel->rows; row += 4)
        for (int first = 0; first < RT_PANEL_COLUMNS; first += STRIP) {
            int8x16x4_t four = load_rows(bytes, stride, flip, first, row, panel);
#pragma GCC unroll 4
            for (int64_t i = 0; i < 4; i++) {
                int16_t *out = (int16_t *)panel->values + (row + i) * RT_PANEL_COLUMNS + first;
                vst1q_s16(out, vmovl_s8(vget_low_s8(four.val[i])));
                vst1q_s16(out + STRIP / 2, vmovl_high_s8(four.val[i]));
            }
        }
}

/* The lane must be a literal. */
#define ADD_ROW(lane)                                                                              \
    do {                                                                                           \
        sums[lane][0] = vmlal_lane_s16(sums[lane][0], vget_low_s16(low), own, lane);               \
        sums[lane][1] = vmlal_high_lane_s16(sums[lane][1], low, own, lane);                        \
        sums[lane][2] = vmlal_lane_s16(sums[lane][2], vget_low_s16(high), own, lane);              \
        sums[lane][3] = vmlal_high_lane_s16(sums[lane][3], high, own, lane);                       \
    } while (0)

static void multiply_block(const int16_t *left, const int16_t *right, int rows, int32_t *tile) {
    int32x4_t sums[TILE_ROWS][4] = {{{0}}};
    for (int row = 0; row < rows; row++, left += RT_PANEL_COLUMNS, right += RT_PANEL_COLUMNS) {
        int16x4_t own = vld1_s16(left);
        int16x8_t low = vld1q_s16(right), high = vld1q_s16(right + STRIP / 2);
        ADD_ROW(0);
        ADD_ROW(1);
        ADD_ROW(2);
        ADD_ROW(3);
    }
#pragma GCC unroll 16
    for (int64_t i = 0; i < (int64_t)4 * TILE_ROWS; i++)
        vst1q_s32(tile + i / 4 * RT_PANEL_COLUMNS + i % 4 * 4, sums[i / 4][i % 4]);
}

static void multiply(const rt_panel *a, const rt_panel *b, int32_t *tile) {
    for (int64_t j = 0; j < b->columns; j += STRIP)
        for (int64_t i = 0; i < a->columns; i += TILE_ROWS)
            multiply_block((const int16_t *)a->values + i, (const int16_t *)b->values + j, a->rows,
                           tile + i * RT_PANEL_COLUMNS + j);
}

const rt_kernels rt_neon_kernels = {
    .name = "neon",
    .panel_value_bytes = 2,
    .pack = pack,
    .multiply = multiply,
    .byte_products = byte_products,
    .screen = screen,
    RT_GENERIC_KERNELS,
};
