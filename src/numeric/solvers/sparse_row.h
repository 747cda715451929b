/* A sparse row that is being added up, whose entries are then taken out in rising order. */
#ifndef RT_NUMERIC_SOLVERS_SPARSE_ROW_H
#define RT_NUMERIC_SOLVERS_SPARSE_ROW_H

#include "core/arena.h"
#include "kernels/kernels.h"

typedef struct rt_sparse_row {
    float *values;
    uint64_t *filled, *filled_words; /* a bit for each value, and one for each word of those */
    int groups;
} rt_sparse_row;

/* Reports failure through the arena. */
static inline rt_sparse_row rt_new_sparse_row(retino_context *context, rt_arena *arena, int size) {
    return (rt_sparse_row){RT_NEW(context, arena, float, size),
                           RT_NEW(context, arena, uint64_t, size / 64 + 1),
                           RT_NEW(context, arena, uint64_t, size / 4096 + 1), size / 4096 + 1};
}

static inline void rt_add_to_row(const rt_sparse_row *row, uint32_t index, float value) {
    row->values[index] += value;
    row->filled[index / 64] |= UINT64_C(1) << index % 64;
    row->filled_words[index / 4096] |= UINT64_C(1) << index / 64 % 64;
}

/* Takes out the first entry, which is not before `entry->to`. False when there is none. */
static inline bool rt_take_from_row(const rt_sparse_row *row, rt_link *entry) {
    int group = entry->to / 4096;
    while (group < row->groups && !row->filled_words[group])
        group++;
    if (group == row->groups)
        return false;
    int word = 64 * group + __builtin_ctzll(row->filled_words[group]);
    int index = 64 * word + __builtin_ctzll(row->filled[word]);
    row->filled[word] &= row->filled[word] - 1;
    row->filled_words[group] ^= (uint64_t)!row->filled[word] << word % 64;
    *entry = (rt_link){index, row->values[index]};
    row->values[index] = 0;
    return true;
}

#endif
