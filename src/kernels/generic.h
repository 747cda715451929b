/* Kernels in plain C that each instruction set's file compiles for itself, so the compiler
 * vectorises them as widely as that set allows. The order of operations is the same in all. */
#ifndef RT_KERNELS_GENERIC_H
#define RT_KERNELS_GENERIC_H

#include "kernels/generic_forces.h"
#include "kernels/generic_rows.h"

#include <math.h>
#include <string.h>

static int64_t short_product(const int16_t *a, const int16_t *b, int64_t length) {
    int64_t sum = 0;
    for (int64_t i = 0; i < length; i++)
        sum += (int32_t)(a[i] * b[i]);
    return sum;
}

static double float_product(const float *a, const float *b, int64_t length) {
    enum {
        LANES = RT_VECTOR_BYTES / sizeof(float)
    };
    double lanes[LANES] = {0};
    for (int64_t i = 0; i < length; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += (double)a[i + lane] * b[i + lane];
    for (int half = LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    return lanes[0];
}

/* Counting has no branch to mispredict, as a search for the place would. */
static void keep_greatest(uint64_t *list, int length, const uint64_t *entries, int count) {
    for (int i = 0; i < count; i++) {
        int64_t entry = (int64_t)entries[i], above = 0;
        if (entry <= (int64_t)list[length - 1])
            continue;
        for (int j = 0; j < length; j++)
            above += (int64_t)list[j] > entry;
        if (list[above] == entries[i])
            continue;
        memmove(list + above + 1, list + above, sizeof *list * (size_t)(length - 1 - above));
        list[above] = entries[i];
    }
}

typedef double quad_vector __attribute__((vector_size(sizeof(rt_quad)), aligned(8), may_alias));

static void add_quad_products(const rt_quad *a, const rt_quad *b, int64_t count, rt_quad *square) {
    quad_vector sums[RT_QUAD] = {{0}};
    for (int64_t row = 0; row < count; row++)
#pragma GCC unroll 4
        for (int i = 0; i < RT_QUAD; i++)
            sums[i] += a[row].lanes[i] * *(const quad_vector *)(b + row);
    for (int i = 0; i < RT_QUAD; i++)
        *(quad_vector *)(square + i) += sums[i];
}

static void add_quad_mixtures(const rt_quad *a, const rt_quad *square, int64_t count, rt_quad *b) {
    const quad_vector *rows = (const quad_vector *)square;
    const quad_vector first = rows[0], second = rows[1], third = rows[2], fourth = rows[3];
    for (int64_t row = 0; row < count; row++) {
        const double *shares = a[row].lanes;
        *(quad_vector *)(b + row) +=
            (shares[0] * first + shares[1] * second) + (shares[2] * third + shares[3] * fourth);
    }
}

static bool relax(const float *lanes, const rt_link *links, int64_t count, float *out) {
    /* A copy of `out` would go through memory in halves, and stall the loads that follow. */
    float best[RT_PATH_LANES];
    for (int lane = 0; lane < RT_PATH_LANES; lane++)
        best[lane] = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        const float *from = lanes + (int64_t)links[i].to * RT_PATH_LANES;
        for (int lane = 0; lane < RT_PATH_LANES; lane++)
            best[lane] = RT_MIN(best[lane], from[lane] + links[i].weight);
    }
    int is_lower = 0;
    for (int lane = 0; lane < RT_PATH_LANES; lane++) {
        is_lower |= -(best[lane] < out[lane]);
        out[lane] = RT_MIN(best[lane], out[lane]);
    }
    return is_lower;
}

static bool relax_precisely(const double *lanes, const rt_link *links, const double *weights,
                            int64_t count, double *out) {
    double best[RT_PRECISE_LANES];
    for (int lane = 0; lane < RT_PRECISE_LANES; lane++)
        best[lane] = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        const double *from = lanes + (int64_t)links[i].to * RT_PRECISE_LANES;
#pragma GCC unroll 1
        for (int lane = 0; lane < RT_PRECISE_LANES; lane++)
            best[lane] = RT_MIN(best[lane], from[lane] + weights[i]);
    }
    int64_t is_lower = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < RT_PRECISE_LANES; lane++) {
        is_lower |= -(int64_t)(best[lane] < out[lane]);
        out[lane] = RT_MIN(best[lane], out[lane]);
    }
    return is_lower;
}

enum {
    SUM_LANES = 16,
    PAIR_CHUNK = 256
};

/* A fixed number of separate sums vectorises, and rounds alike at every vector width. */
static inline double lane_sum(const double *values) {
    double lanes[SUM_LANES] = {0};
    for (int i = 0; i < PAIR_CHUNK; i += SUM_LANES)
        for (int lane = 0; lane < SUM_LANES; lane++)
            lanes[lane] += values[i + lane];
    for (int half = SUM_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    return lanes[0];
}

static double majorise(const double *by_axis, int64_t count, int dims, int64_t point,
                       const double *targets, const double *weights, double *pull) {
    double stress = 0, ratios[PAIR_CHUNK], terms[PAIR_CHUNK];
    for (int axis = 0; axis < dims; axis++)
        pull[axis] = 0;
    for (int64_t first = 0; first < count; first += PAIR_CHUNK) {
        int64_t width = RT_MIN(PAIR_CHUNK, count - first);
        for (int64_t i = width; i < PAIR_CHUNK; i++)
            terms[i] = 0;
        for (int axis = 0; axis < dims; axis++) {
            const double *line = by_axis + axis * count;
            for (int64_t i = 0; i < width; i++) {
                double gap = line[point] - line[first + i];
                ratios[i] = (axis ? ratios[i] : 0) + gap * gap;
            }
        }
        for (int64_t i = 0; dims > 0 && i < width; i++) {
            double distance = sqrt(ratios[i]), target = targets[first + i],
                   weight = weights ? weights[first + i] : 1;
            terms[i] = weight * (distance - target) * (distance - target);
            /* Points that coincide have no gap for the ratio to multiply. */
            ratios[i] = weight * target / (distance + 1e-150);
        }
        stress += lane_sum(terms);
        for (int axis = 0; axis < dims; axis++) {
            const double *line = by_axis + axis * count;
            for (int64_t i = 0; i < width; i++)
                terms[i] = ratios[i] * (line[point] - line[first + i]);
            pull[axis] += lane_sum(terms);
        }
    }
    return stress;
}

static int64_t nearest_row(const float *rows, int64_t count, int64_t width, const float *target,
                           const float *present) {
    int64_t nearest = 0;
    float least = INFINITY;
    for (int64_t row = 0; row < count; row++, rows += width) {
        float lanes[RT_ROW_LANES] = {0}, sum = 0;
        for (int64_t i = 0; i < width; i += RT_ROW_LANES)
            for (int lane = 0; lane < RT_ROW_LANES; lane++) {
                float step = rows[i + lane] - target[i + lane];
                lanes[lane] += step * step * present[i + lane];
            }
        for (int lane = 0; lane < RT_ROW_LANES; lane++)
            sum += lanes[lane];
        nearest = sum < least ? row : nearest;
        least = RT_MIN(least, sum);
    }
    return nearest;
}

/* Each lane keeps its two least, and the lanes are then merged by halves. */
static int32_t list_least(const float *scores, int32_t count, bool from_second, float slack,
                          int32_t *places) {
    float first[RT_ROW_LANES], second[RT_ROW_LANES], least[RT_ROW_LANES] = {0};
    for (int lane = 0; lane < RT_ROW_LANES; lane++)
        first[lane] = second[lane] = INFINITY;
    for (const float *next = scores; next < scores + count; next += RT_ROW_LANES) {
#pragma GCC unroll 1
        for (int lane = 0; lane < RT_ROW_LANES; lane++) {
            float loser = RT_MAX(first[lane], next[lane]);
            second[lane] = RT_MIN(second[lane], loser);
            least[lane] = first[lane] = RT_MIN(first[lane], next[lane]);
        }
    }
#pragma GCC unroll 4
    for (int half = RT_ROW_LANES / 2; half > 0; half /= 2)
#pragma GCC unroll 1
        for (int lane = 0; lane < half; lane++) {
            float loser = RT_MAX(first[lane], first[lane + half]),
                  other = RT_MIN(second[lane], second[lane + half]);
            second[lane] = RT_MIN(loser, other);
            first[lane] = RT_MIN(first[lane], first[lane + half]);
        }
    float bar = (from_second ? second[0] : first[0]) + slack;
    uint32_t lanes = 0;
#pragma GCC unroll 1
    for (int lane = 0; lane < RT_ROW_LANES; lane++)
        lanes |= least[lane] <= bar ? 1U << lane : 0;
    int32_t listed = 0;
    for (; lanes; lanes &= lanes - 1)
        for (int32_t place = __builtin_ctz(lanes); place < count; place += RT_ROW_LANES) {
            places[listed] = place;
            listed += scores[place] <= bar;
        }
    return listed;
}

static void move_row(float *row, int64_t width, const float *target, const float *present,
                     float share) {
    for (int64_t i = 0; i < width; i++)
        row[i] += share * present[i] * (target[i] - row[i]);
}

enum {
    LOG_LANES = RT_FRAME_BLOCK / 4,
    LOG_SHIFT = 10 /* bits dropped, so that a thousand logarithms add up in 32 bits */
};

/* A float's bits, as a whole number, are its binary logarithm to within 0.09, in units of 2^-23.
 * Taking that of a product of four terms leaves a quarter of the error and of the work. */
static inline int32_t rough_log(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int32_t)(bits >> LOG_SHIFT) - (0x3f800000 >> LOG_SHIFT);
}

static inline float from_rough_logs(int32_t sum) {
    return (float)sum * (float)(M_LN2 / (1 << (23 - LOG_SHIFT)));
}

static float predict(const float *const *context, const rt_predictor *predictor, int count,
                     float *restrict mean, float *restrict precision) {
    int length = (count + RT_FRAME_BLOCK - 1) / RT_FRAME_BLOCK * RT_FRAME_BLOCK;
    int32_t logs = 0;
    for (int frame = 0; frame < (count + LOG_LANES - 1) / LOG_LANES * LOG_LANES; frame++) {
        float first = context[0][frame], steps[RT_CONTEXT - 1];
        float sum = first, scale = predictor->least_scale;
#pragma GCC unroll 16
        for (int i = 0; i < RT_CONTEXT - 1; i++) {
            steps[i] = context[i + 1][frame] - first;
            sum += predictor->mean[i] * steps[i];
        }
#pragma GCC unroll 16
        for (int i = 0; i < RT_ROUGH_CELLS; i++) {
            float innovation = predictor->innovation[i][0] * steps[0];
#pragma GCC unroll 16
            for (int j = 1; j <= i; j++)
                innovation += predictor->innovation[i][j] * steps[j];
            scale += innovation * innovation;
        }
        mean[frame] = sum;
        precision[frame] = 1 / scale;
    }
    for (int frame = count; frame < length; frame++) {
        mean[frame] = 0;
        precision[frame] = 1;
    }
    for (const float *own = precision; own < precision + length; own += RT_FRAME_BLOCK)
#pragma GCC unroll 1
        for (int lane = 0; lane < LOG_LANES; lane++)
            logs -= rough_log(own[lane] * own[lane + LOG_LANES] *
                              (own[lane + 2 * LOG_LANES] * own[lane + 3 * LOG_LANES]));
    return from_rough_logs(logs);
}

static float surprise(const float *values, const float *mean, const float *precision, int length) {
    int32_t lanes[LOG_LANES] = {0}, logs = 0;
    for (int64_t block = 0; block < length; block += RT_FRAME_BLOCK)
#pragma GCC unroll 1
        for (int64_t lane = 0; lane < LOG_LANES; lane++) {
            float product = 1;
#pragma GCC unroll 4
            for (int64_t part = 0; part < RT_FRAME_BLOCK; part += LOG_LANES) {
                float error = values[block + part + lane] - mean[block + part + lane];
                product *= 1 + error * error * precision[block + part + lane];
            }
            lanes[lane] += rough_log(product);
        }
    for (int lane = 0; lane < LOG_LANES; lane++)
        logs += lanes[lane];
    return from_rough_logs(logs);
}

#define RT_GENERIC_KERNELS                                                                         \
    RT_GENERIC_ROW_KERNELS,                                                                        \
        .add_quad_products = add_quad_products, .add_quad_mixtures = add_quad_mixtures,            \
        .short_product = short_product, .float_product = float_product,                            \
        .keep_greatest = keep_greatest, .relax = relax, .relax_precisely = relax_precisely,        \
        .majorise = majorise, .sum_forces = sum_forces, .nearest_row = nearest_row,                \
        .list_least = list_least, .move_row = move_row, .predict = predict, .surprise = surprise

#endif
