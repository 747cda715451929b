/* AVX-512 with VNNI: vpdpbusd does 64 byte products at once, unsigned times signed. */
#include "kernels/generic.h"

#include <immintrin.h>
#include <string.h>

enum {
    VECTORS = RT_PANEL_COLUMNS / 16,
    TILE_ROWS = 8
};

typedef int32_t lanes __attribute__((vector_size(64)));
typedef float real_lanes __attribute__((vector_size(64)));

static inline lanes add_quads(lanes sums, int32_t query, lanes levels) {
    return (lanes)_mm512_dpbusd_epi32((__m512i)sums, _mm512_set1_epi32(query), (__m512i)levels);
}

static inline lanes to_high_half(lanes sums) {
    return (lanes)_mm512_slli_epi32((__m512i)sums, 16);
}

static inline uint32_t lanes_under(real_lanes values, float bar) {
    return _mm512_cmp_ps_mask((__m512)values, _mm512_set1_ps(bar), _CMP_LT_OQ);
}

#include "kernels/screen.h"

/* A panel holds, for each four rows, the four int8 values of each column in turn. */
static void pack(const uint8_t *bytes, int64_t stride, uint8_t flip, rt_panel *panel) {
    /* Unpacking works within 128-bit lanes; this order makes the columns come out in sequence. */
    const __m512i across = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    const __m512i flips = _mm512_set1_epi8((char)flip), zero = _mm512_setzero_si512();
    __mmask64 present = (UINT64_C(1) << panel->columns) - 1;
    __m512i low = _mm512_set1_epi8(INT8_MAX), high = _mm512_set1_epi8(INT8_MIN);
    __m512i sums[VECTORS] = {zero, zero, zero};
    __m512i *out = panel->values;
    int rows = panel->rows;
    for (int row = 0; row < rows; row += 4, out += VECTORS) {
        __m512i four[4] = {zero, zero, zero, zero};
        for (int i = 0; i < 4; i++) {
            if (row + i >= rows)
                break;
            __m512i line = _mm512_mask_loadu_epi8(flips, present, bytes + (row + i) * stride);
            line = _mm512_xor_si512(line, flips);
            low = _mm512_min_epi8(low, line);
            high = _mm512_max_epi8(high, line);
            four[i] = _mm512_permutexvar_epi32(across, line);
        }
        __m512i top = _mm512_unpacklo_epi8(four[0], four[1]);
        __m512i bottom = _mm512_unpacklo_epi8(four[2], four[3]);
        out[0] = _mm512_unpacklo_epi16(top, bottom);
        out[1] = _mm512_unpackhi_epi16(top, bottom);
        out[2] = _mm512_unpacklo_epi16(_mm512_unpackhi_epi8(four[0], four[1]),
                                       _mm512_unpackhi_epi8(four[2], four[3]));
        for (int v = 0; v < VECTORS; v++)
            sums[v] = _mm512_dpbusd_epi32(sums[v], _mm512_set1_epi8(1), out[v]);
    }
    memcpy(panel->sum, sums, sizeof panel->sum);
    _mm512_mask_storeu_epi8(panel->minimum, present, low);
    _mm512_mask_storeu_epi8(panel->maximum, present, high);
}

/* The right side is made unsigned by adding 128, and each sum starts that much lower. Only with
 * `lanes` and early unrolling does gcc 12 keep all 24 sums in registers. */
static void multiply_block(const int32_t *left, const int32_t *left_sum, const __m512i *right,
                           int quads, int32_t *tile) {
    const __m512i offset = _mm512_set1_epi8(INT8_MIN);
    lanes sums[TILE_ROWS * VECTORS];
#pragma GCC unroll 24
    for (int i = 0; i < TILE_ROWS * VECTORS; i++)
        sums[i] = (lanes)_mm512_set1_epi32(-128 * left_sum[i / VECTORS]);
    for (int quad = 0; quad < quads; quad++, left += RT_PANEL_COLUMNS, right += VECTORS) {
#pragma GCC unroll 24
        for (int i = 0; i < TILE_ROWS * VECTORS; i++)
            sums[i] = (lanes)_mm512_dpbusd_epi32((__m512i)sums[i],
                                                 _mm512_xor_si512(right[i % VECTORS], offset),
                                                 _mm512_set1_epi32(left[i / VECTORS]));
    }
#pragma GCC unroll 24
    for (int64_t i = 0; i < (int64_t)TILE_ROWS * VECTORS; i++)
        _mm512_storeu_si512(tile + 16 * i, (__m512i)sums[i]);
}

static void multiply(const rt_panel *a, const rt_panel *b, int32_t *tile) {
    for (int64_t i = 0; i < a->columns; i += TILE_ROWS)
        multiply_block((const int32_t *)a->values + i, a->sum + i, b->values, (a->rows + 3) / 4,
                       tile + i * RT_PANEL_COLUMNS);
}

/* The others are made unsigned by adding 128, and what that adds is taken off again. */
static void byte_products(const int8_t *one, const int8_t *all, int64_t length,
                          const int32_t *others, int count, int32_t *products) {
    const __m512i offset = _mm512_set1_epi8(INT8_MIN), zero = _mm512_setzero_si512();
    __m512i surplus = zero;
    for (int64_t j = 0; j < length; j += RT_VECTOR_BYTES)
        surplus = _mm512_dpbusd_epi32(surplus, offset, _mm512_loadu_si512(one + j));
    /* Four at a time wait for memory together. The last is repeated to fill them. */
    for (int i = 0; i < count; i += 4) {
        const int8_t *other[4];
        __m512i sums[4];
        for (int k = 0; k < 4; k++) {
            other[k] = all + others[RT_MIN(i + k, count - 1)] * length;
            sums[k] = _mm512_sub_epi32(zero, surplus);
        }
        for (int64_t j = 0; j < length; j += RT_VECTOR_BYTES) {
            __m512i own = _mm512_loadu_si512(one + j);
            for (int k = 0; k < 4; k++)
                sums[k] = _mm512_dpbusd_epi32(
                    sums[k], _mm512_xor_si512(_mm512_loadu_si512(other[k] + j), offset), own);
        }
        for (int k = 0; k < 4; k++)
            products[RT_MIN(i + k, count - 1)] = _mm512_reduce_add_epi32(sums[k]);
    }
}

const rt_kernels rt_avx512_kernels = {
    .name = "avx512",
    .panel_value_bytes = 1,
    .pack = pack,
    .multiply = multiply,
    .byte_products = byte_products,
    .screen = screen,
    RT_GENERIC_KERNELS,
};
