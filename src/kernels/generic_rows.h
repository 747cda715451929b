/* Plain kernels on rows and their codes, which each instruction set's file compiles for itself. */
#ifndef RT_KERNELS_GENERIC_ROWS_H
#define RT_KERNELS_GENERIC_ROWS_H

#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

#define ALWAYS_INLINE __attribute__((always_inline)) inline

static ALWAYS_INLINE double stored_value(rt_stored_row row, retino_type type, int64_t i) {
    return row.factor * (type == RETINO_UINT8     ? ((const uint8_t *)row.values)[i]
                         : type == RETINO_FLOAT32 ? (double)((const float *)row.values)[i]
                                                  : ((const double *)row.values)[i]);
}

static ALWAYS_INLINE void narrow_as(rt_stored_row row, retino_type type, const double *origin,
                                    int64_t dims, float *restrict out) {
    for (int64_t i = 0; i < dims; i++) {
        float value = (float)(stored_value(row, type, i) - origin[i]);
        value = value < 1e12F ? value : 1e12F;
        out[i] = value > -1e12F ? value : -1e12F;
    }
}

static void narrow(rt_stored_row row, const double *origin, int64_t dims, float *out) {
    if (row.type == RETINO_UINT8)
        narrow_as(row, RETINO_UINT8, origin, dims, out);
    else if (row.type == RETINO_FLOAT32)
        narrow_as(row, RETINO_FLOAT32, origin, dims, out);
    else
        narrow_as(row, RETINO_FLOAT64, origin, dims, out);
}

static ALWAYS_INLINE double squared_gap_as(rt_stored_row a, retino_type a_type, rt_stored_row b,
                                           retino_type b_type, int64_t dims) {
    enum {
        LANES = 8
    };
    double lanes[LANES] = {0}, sum = 0;
    int64_t whole = dims / LANES * LANES;
    for (int64_t i = 0; i < whole; i += LANES)
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            double gap = stored_value(a, a_type, i + lane) - stored_value(b, b_type, i + lane);
            lanes[lane] += gap * gap;
        }
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    for (int64_t i = whole; i < dims; i++) {
        double gap = stored_value(a, a_type, i) - stored_value(b, b_type, i);
        sum += gap * gap;
    }
    return sum;
}

/* Two bytes at a time are parted by masks and shifts, which are quicker than widening. */
static double squared_byte_gap(const uint8_t *a, const uint8_t *b, int64_t dims) {
    enum {
        STRETCH = 32768 /* of squares, whose sum fits an int32 */
    };
    int64_t total = dims % 2 ? (a[dims - 1] - b[dims - 1]) * (a[dims - 1] - b[dims - 1]) : 0;
    for (int64_t first = 0; first < dims / 2; first += STRETCH) {
        int32_t lows = 0, highs = 0;
        for (int64_t i = first; i < RT_MIN(first + STRETCH, dims / 2); i++) {
            uint16_t own, other;
            memcpy(&own, a + 2 * i, sizeof own);
            memcpy(&other, b + 2 * i, sizeof other);
            int16_t low = (int16_t)((own & 255) - (other & 255)),
                    high = (int16_t)((own >> 8) - (other >> 8));
            lows += low * low;
            highs += high * high;
        }
        total += (int64_t)lows + highs;
    }
    return (double)total;
}

static double squared_gap(rt_stored_row a, rt_stored_row b, int64_t dims) {
    if (a.type == RETINO_UINT8)
        return squared_byte_gap(a.values, b.values, dims) * b.factor * b.factor;
    if (a.type == RETINO_FLOAT32)
        return squared_gap_as(a, RETINO_FLOAT32, b, RETINO_FLOAT32, dims);
    if (b.type == RETINO_UINT8)
        return squared_gap_as(a, RETINO_FLOAT64, b, RETINO_UINT8, dims);
    if (b.type == RETINO_FLOAT32)
        return squared_gap_as(a, RETINO_FLOAT64, b, RETINO_FLOAT32, dims);
    return squared_gap_as(a, RETINO_FLOAT64, b, RETINO_FLOAT64, dims);
}

/* The most levels per unit that keep a code within its limits, were it not for the rounding. */
static inline float finest_levels(const float *vector, const float *centre, int64_t length) {
    enum {
        LANES = 16
    };
    float sums[LANES] = {0}, most[LANES] = {0}, sum = 1e-30F, largest = 1e-30F;
    for (int64_t i = 0; i < length; i += LANES)
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            float gap = vector[i + lane] - centre[i + lane], square = gap * gap;
            sums[lane] += square;
            most[lane] = RT_MAX(most[lane], square);
        }
    for (int lane = 0; lane < LANES / 4; lane++) {
        sum += (sums[lane] + sums[lane + 4]) + (sums[lane + 8] + sums[lane + 12]);
        float low = RT_MAX(most[lane], most[lane + 4]),
              high = RT_MAX(most[lane + 8], most[lane + 12]);
        largest = RT_MAX(largest, RT_MAX(low, high));
    }
    return sqrtf(RT_MIN(32000 / sum, RT_CODE_LIMIT * RT_CODE_LIMIT / largest));
}

static void encode(const float *vector, const float *centre, int64_t length, rt_code *code) {
    uint8_t *restrict bytes = code->bytes;
    float levels = finest_levels(vector, centre, length);
    for (;;) {
        int32_t sum = 0, squares = 0;
        for (int64_t first = 0; first < length; first += RT_CODE_BLOCK)
            for (int64_t i = first; i < first + RT_CODE_BLOCK; i++)
                bytes[i] =
                    (uint8_t)(int32_t)((vector[i] - centre[i]) * levels + (RT_CODE_LIMIT + 0.5F));
        for (int64_t i = 0; i < length; i++) {
            int16_t level = (int16_t)(bytes[i] - RT_CODE_LIMIT);
            sum += level;
            squares += level * level;
        }
        if (squares <= INT16_MAX) {
            *code = (rt_code){bytes, 1 / levels, (float)squares / levels / levels, sum};
            return;
        }
        levels *= 0.97F;
    }
}

/* With no branch to mispredict, as a search for the place would have. */
static void keep_least(double *list, int64_t length, double entry) {
    for (int64_t first = 0; first < length; first += 4)
#pragma GCC unroll 1
        for (int64_t i = first; i < first + 4; i++) {
            double kept = RT_MIN(list[i], entry);
            list[i] = RT_MAX(list[i + 1], kept);
        }
}

#define RT_GENERIC_ROW_KERNELS                                                                     \
    .narrow = narrow, .squared_gap = squared_gap, .encode = encode, .keep_least = keep_least

#endif
