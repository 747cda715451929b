/* Vectors rounded to bytes about a centre, in blocks that a kernel screens at once. Rounding about
 * a near centre keeps the error small beside the distances between neighbours. */
#ifndef RT_NUMERIC_BUCKETS_CODES_H
#define RT_NUMERIC_BUCKETS_CODES_H

#include "core/arena.h"
#include "kernels/kernels.h"

#include <math.h>
#include <string.h>

#define RT_FARTHEST_COST 1e36F

typedef struct rt_coder {
    const rt_kernels *kernels;
    int64_t quads;  /* the dimensions, in fours */
    int64_t length; /* of a vector or a code, which is padded with zeros */
} rt_coder;

static inline int64_t rt_code_blocks(int64_t codes) {
    return rt_ceil_div(codes, RT_CODE_BLOCK);
}

static inline int64_t rt_block_bytes(const rt_coder *coder) {
    return (int64_t)sizeof(rt_code_block) + coder->quads * 4 * RT_CODE_BLOCK;
}

static inline rt_code_block *rt_block_at(const rt_coder *coder, char *blocks, int64_t index) {
    return (rt_code_block *)(blocks + index * rt_block_bytes(coder));
}

/* The first code of a block empties the other places, which are then infinitely far. */
static inline void rt_put_code(const rt_coder *coder, char *blocks, int64_t place,
                               const rt_code *code) {
    rt_code_block *block = rt_block_at(coder, blocks, place / RT_CODE_BLOCK);
    int64_t slot = place % RT_CODE_BLOCK;
    for (int other = 0; slot == 0 && other < RT_CODE_BLOCK; other++) {
        block->steps[other] = 0;
        block->squares[other] = INFINITY;
    }
    block->steps[slot] = code->step;
    block->squares[slot] = code->squares;
    block->offsets[slot] = (uint16_t)(-RT_CODE_LIMIT * code->sum);
    for (int64_t quad = 0, quads = coder->quads; quad < quads; quad++) {
        uint32_t four;
        memcpy(&four, code->bytes + 4 * quad, sizeof four);
        /* Takes RT_CODE_LIMIT off each byte, with no borrow from the next. */
        four = ((four | 0x80808080U) - 0x01010101U * RT_CODE_LIMIT) ^ (~four & 0x80808080U);
        memcpy(block->levels + 4 * (quad * RT_CODE_BLOCK + slot), &four, sizeof four);
    }
}

/* Adds a query whose terms are `factor` times its products with the block's vectors. */
static inline void rt_add_query(rt_screening *screening, const rt_code *code, float factor,
                                float bar) {
    screening->queries[screening->count] = code->bytes;
    screening->weights[screening->count] = factor * code->step;
    screening->bars[screening->count++] = bar;
}

/* An entry of a short list has a cost's bits above a number, and orders as a double does. */
static inline double rt_make_entry(float cost, int32_t number) {
    uint32_t cost_bits;
    double entry;
    cost = RT_MAX(cost, 1e-37F);
    memcpy(&cost_bits, &cost, sizeof cost_bits);
    uint64_t bits = (uint64_t)cost_bits << 32 | (uint32_t)number;
    memcpy(&entry, &bits, sizeof entry);
    return entry;
}

static inline float rt_entry_cost(double entry) {
    uint64_t bits;
    float cost;
    memcpy(&bits, &entry, sizeof bits);
    memcpy(&cost, &(uint32_t){(uint32_t)(bits >> 32)}, sizeof cost);
    return cost;
}

static inline int32_t rt_entry_number(double entry) {
    uint64_t bits;
    memcpy(&bits, &entry, sizeof bits);
    return (int32_t)(uint32_t)bits;
}

static inline bool rt_entry_is_filled(double entry) {
    return rt_entry_cost(entry) < RT_FARTHEST_COST;
}

/* The list falls, as keep_least() has it, and takes `length` + 1 values. */
static inline void rt_clear_entries(double *list, int64_t length) {
    for (int64_t i = 0; i < length; i++)
        list[i] = rt_make_entry(RT_FARTHEST_COST, 0);
    list[length] = 0;
}

#endif
