/* Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014). */
#ifndef RT_CORE_RANDOM_H
#define RT_CORE_RANDOM_H

#include <stdint.h>

#define RT_GOLDEN_GAMMA UINT64_C(0x9e3779b97f4a7c15)

typedef struct rt_random {
    uint64_t state;
} rt_random;

/* A bijection, so distinct values never collide. */
static inline uint64_t rt_scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static inline uint64_t rt_hash(uint64_t seed, uint64_t value) {
    return rt_scramble(rt_scramble(seed + RT_GOLDEN_GAMMA) + value * RT_GOLDEN_GAMMA);
}

/* 0 and -0 hash alike. */
static inline uint64_t rt_hash_real(uint64_t seed, double value) {
    union {
        double real;
        uint64_t bits;
    } own = {value + 0.0};
    return rt_hash(seed, own.bits);
}

/* One seed gives many unrelated streams. */
static inline rt_random rt_random_stream(uint64_t seed, uint64_t stream) {
    return (rt_random){rt_hash(seed, stream)};
}

static inline uint64_t rt_random_bits(rt_random *random) {
    return rt_scramble(random->state += RT_GOLDEN_GAMMA);
}

static inline double rt_random_between(rt_random *random, double low, double high) {
    return low + (high - low) * 0x1p-53 * (double)(int64_t)(rt_random_bits(random) >> 11);
}

static inline int32_t rt_random_below(rt_random *random, int32_t limit) {
    return (int32_t)(((rt_random_bits(random) >> 32) * (uint64_t)limit) >> 32);
}

/* Fills `order` with a random permutation of 0 to count - 1. */
static inline void rt_random_order(rt_random *random, int32_t *order, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        int32_t other = rt_random_below(random, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}

#endif
