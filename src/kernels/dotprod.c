/* ARM's dot-product extension: sdot does 16 products of signed bytes at once. */
#include <arm_neon.h>

static inline int32x4_t add_quad_sums(int32x4_t sums, int8x16_t a, int8x16_t b) {
    return vdotq_s32(sums, a, b);
}

#include "kernels/arm.h"

enum {
    TILE_ROWS = 4,
    QUAD_BYTES = 4 * RT_PANEL_COLUMNS
};

/* A panel holds, for each four rows, the four int8 values of each column in turn. */
static void pack(const uint8_t *bytes, int64_t stride, uint8_t flip, rt_panel *panel) {
    int8_t *out = panel->values;
    memset(panel->sum, 0, sizeof panel->sum);
    for (int row = 0; row < panel->rows; row += 4)
        for (int first = 0; first < RT_PANEL_COLUMNS; first += STRIP, out += (int64_t)4 * STRIP)
            vst4q_s8(out, load_rows(bytes, stride, flip, first, row, panel));
}

static void multiply_block(const int8_t *left, const int8_t *right, int quads, int32_t *tile) {
    int32x4_t sums[TILE_ROWS][4] = {{{0}}};
    for (int quad = 0; quad < quads; quad++, left += QUAD_BYTES, right += QUAD_BYTES) {
        int8x16_t own = vld1q_s8(left);
#pragma GCC unroll 4
        for (int64_t v = 0; v < 4; v++) {
            int8x16_t others = vld1q_s8(right + v * STRIP);
            sums[0][v] = vdotq_laneq_s32(sums[0][v], others, own, 0);
            sums[1][v] = vdotq_laneq_s32(sums[1][v], others, own, 1);
            sums[2][v] = vdotq_laneq_s32(sums[2][v], others, own, 2);
            sums[3][v] = vdotq_laneq_s32(sums[3][v], others, own, 3);
        }
    }
#pragma GCC unroll 16
    for (int64_t i = 0; i < (int64_t)4 * TILE_ROWS; i++)
        vst1q_s32(tile + i / 4 * RT_PANEL_COLUMNS + i % 4 * 4, sums[i / 4][i % 4]);
}

static void multiply(const rt_panel *a, const rt_panel *b, int32_t *tile) {
    for (int64_t j = 0; j < b->columns; j += STRIP)
        for (int64_t i = 0; i < a->columns; i += TILE_ROWS)
            multiply_block((const int8_t *)a->values + 4 * i, (const int8_t *)b->values + 4 * j,
                           (a->rows + 3) / 4, tile + i * RT_PANEL_COLUMNS + j);
}

const rt_kernels rt_dotprod_kernels = {
    .name = "dotprod",
    .panel_value_bytes = 1,
    .pack = pack,
    .multiply = multiply,
    .byte_products = byte_products,
    .screen = screen,
    RT_GENERIC_KERNELS,
};
