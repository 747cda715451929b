/* AVX2. Full bytes are widened for vpmaddwd, because vpmaddubsw saturates. */
#include "kernels/generic.h"

#include <immintrin.h>
#include <string.h>

enum {
    STRIP = 16,
    TILE_ROWS = 6,
    DEPTH = 64 /* pairs of rows that stay in the L1 cache */
};

typedef int32_t lanes __attribute__((vector_size(32)));
typedef float real_lanes __attribute__((vector_size(32)));

/* Each half of a lane sums two of the products, and may wrap round. With an intrinsic for the
 * addition, gcc copies the sums from one register to another. */
static inline lanes add_quads(lanes sums, int32_t query, lanes levels) {
    __m256i products = _mm256_maddubs_epi16(_mm256_set1_epi32(query), (__m256i)levels);
    __asm__("vpaddw %1, %0, %0" : "+x"(sums) : "x"(products));
    return sums;
}

static inline lanes to_high_half(lanes sums) {
    return (lanes)_mm256_slli_epi32(_mm256_madd_epi16((__m256i)sums, _mm256_set1_epi16(1)), 16);
}

static inline uint32_t lanes_under(real_lanes values, float bar) {
    return (uint32_t)_mm256_movemask_ps((__m256)(values < bar));
}

#include "kernels/screen.h"

static __m128i load_strip(const uint8_t *bytes, int width, uint8_t flip) {
    __m128i strip = _mm_set1_epi8((char)flip);
    if (width >= STRIP)
        strip = _mm_loadu_si128((const __m128i *)bytes);
    else if (width > 0)
        memcpy(&strip, bytes, (size_t)width);
    return _mm_xor_si128(strip, _mm_set1_epi8((char)flip));
}

/* A panel holds, for each pair of rows, the two int16 values of each column in turn. */
static void pack(const uint8_t *bytes, int64_t stride, uint8_t flip, rt_panel *panel) {
    for (int first = 0; first < RT_PANEL_COLUMNS; first += STRIP) {
        int width = panel->columns - first;
        const uint8_t *strip = bytes + (width > 0 ? first : 0);
        __m128i low = _mm_set1_epi8(INT8_MAX), high = _mm_set1_epi8(INT8_MIN);
        __m256i sums[2] = {_mm256_setzero_si256(), _mm256_setzero_si256()};
        __m256i *out = (__m256i *)panel->values + first / 8;
        for (int row = 0; row < panel->rows; row += 2, out += RT_PANEL_COLUMNS / 8) {
            bool paired = row + 1 < panel->rows;
            __m128i even = load_strip(strip + row * stride, width, flip);
            __m128i odd = paired ? load_strip(strip + (row + 1) * stride, width, flip) : even;
            low = _mm_min_epi8(low, _mm_min_epi8(even, odd));
            high = _mm_max_epi8(high, _mm_max_epi8(even, odd));
            if (!paired)
                odd = _mm_setzero_si128();
            out[0] = _mm256_cvtepi8_epi16(_mm_unpacklo_epi8(even, odd));
            out[1] = _mm256_cvtepi8_epi16(_mm_unpackhi_epi8(even, odd));
            for (int v = 0; v < 2; v++)
                sums[v] =
                    _mm256_add_epi32(sums[v], _mm256_madd_epi16(out[v], _mm256_set1_epi16(1)));
        }
        memcpy(panel->sum + first, sums, sizeof sums);
        memcpy(panel->minimum + first, &low, sizeof low);
        memcpy(panel->maximum + first, &high, sizeof high);
    }
}

static void multiply_block(const int32_t *left, const int32_t *right, int pairs, int32_t *tile) {
    lanes sums[2 * TILE_ROWS] = {{0}};
    for (int pair = 0; pair < pairs; pair++, left += RT_PANEL_COLUMNS, right += RT_PANEL_COLUMNS) {
#pragma GCC unroll 12
        for (int i = 0; i < 2 * TILE_ROWS; i++) {
            sums[i] += (lanes)_mm256_madd_epi16(_mm256_set1_epi32(left[i / 2]),
                                                ((const __m256i *)right)[i % 2]);
            /* Stops gcc from forming all the products first, for which there are no registers. */
            __asm__("" : "+x"(sums[i]));
        }
    }
#pragma GCC unroll 12
    for (int64_t i = 0; i < 2 * (int64_t)TILE_ROWS; i++) {
        __m256i *total = (__m256i *)(tile + i / 2 * RT_PANEL_COLUMNS) + i % 2;
        _mm256_storeu_si256(total, _mm256_add_epi32(_mm256_loadu_si256(total), (__m256i)sums[i]));
    }
}

static void multiply(const rt_panel *a, const rt_panel *b, int32_t *tile) {
    memset(tile, 0, sizeof *tile * RT_PANEL_COLUMNS * RT_PANEL_COLUMNS);
    int64_t pairs = (a->rows + 1) / 2;
    for (int64_t first = 0; first < pairs; first += DEPTH) {
        const int32_t *left = (const int32_t *)a->values + first * RT_PANEL_COLUMNS;
        const int32_t *right = (const int32_t *)b->values + first * RT_PANEL_COLUMNS;
        for (int64_t j = 0; j < b->columns; j += STRIP)
            for (int64_t i = 0; i < a->columns; i += TILE_ROWS)
                multiply_block(left + i, right + j, (int)RT_MIN(DEPTH, pairs - first),
                               tile + i * RT_PANEL_COLUMNS + j);
    }
}

static __m256i widen(const int8_t *bytes) {
    return _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)bytes));
}

static void byte_products(const int8_t *one, const int8_t *all, int64_t length,
                          const int32_t *others, int count, int32_t *products) {
    for (int i = 0; i < count; i++) {
        const int8_t *other = all + others[i] * length;
        __m256i sums = _mm256_setzero_si256();
        for (int64_t j = 0; j < length; j += RT_VECTOR_BYTES)
            for (int64_t k = j; k < j + RT_VECTOR_BYTES; k += STRIP)
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(widen(one + k), widen(other + k)));
        __m128i half =
            _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        half = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
        products[i] = _mm_cvtsi128_si32(_mm_add_epi32(half, _mm_srli_epi64(half, 32)));
    }
}

const rt_kernels rt_avx2_kernels = {
    .name = "avx2",
    .panel_value_bytes = 2,
    .pack = pack,
    .multiply = multiply,
    .byte_products = byte_products,
    .screen = screen,
    RT_GENERIC_KERNELS,
};
