#include "layout/alignment.h"

#include "core/arena.h"
#include "core/random.h"

#include <string.h>

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

bool rt_next_permutation(int *order, int count) {
    int tail = count - 1;
    while (tail > 0 && order[tail - 1] > order[tail])
        tail--;
    for (int low = tail, high = count - 1; low < high; low++, high--)
        swap(&order[low], &order[high]);
    if (tail <= 0)
        return false;
    int larger = tail;
    while (order[larger] < order[tail - 1])
        larger++;
    swap(&order[tail - 1], &order[larger]);
    return true;
}

typedef struct tally {
    uint64_t shift;
    int32_t votes;
} tally;

/* A hash of the shift that takes the turned and mirrored cell to its target. */
static uint64_t shift_between(const int32_t *cell, const int32_t *target, int axes,
                              const int *order, int mirrors) {
    uint64_t key = 0;
    for (int axis = 0; axis < axes; axis++) {
        int64_t turned = cell[order[axis]];
        key = key * RT_GOLDEN_GAMMA +
              (uint64_t)(target[axis] - (mirrors >> axis & 1 ? -turned : turned));
    }
    return rt_scramble(key);
}

static tally commonest(const uint64_t *shifts, int32_t count, tally *table, uint64_t size) {
    tally best = {0, 0};
    memset(table, 0, size * sizeof *table);
    for (int32_t i = 0; i < count; i++) {
        uint64_t slot = shifts[i] & (size - 1);
        while (table[slot].votes > 0 && table[slot].shift != shifts[i])
            slot = (slot + 1) & (size - 1);
        table[slot].shift = shifts[i];
        if (++table[slot].votes > best.votes)
            best = table[slot];
    }
    return best;
}

retino_status rt_align_cells(retino_context *context, const int32_t *cells, const int32_t *target,
                             int32_t count, int axes, int32_t *most, bool *coincides) {
    retino_status status;
    rt_arena arena = {0};
    int64_t size = 2;
    while (size < 2 * (int64_t)count)
        size *= 2;
    tally *table = RT_NEW(context, &arena, tally, size);
    uint64_t *shifts = RT_NEW(context, &arena, uint64_t, count);
    RT_TRY(arena.status);
    int order[RT_MOST_ALIGNED_AXES] = {0, 1, 2, 3};
    *most = 0;
    do {
        for (int mirrors = 0; mirrors < 1 << axes; mirrors++) {
            for (int64_t i = 0; i < count; i++)
                shifts[i] =
                    shift_between(cells + i * axes, target + i * axes, axes, order, mirrors);
            tally best = commonest(shifts, count, table, (uint64_t)size);
            for (int32_t i = 0; coincides && best.votes > *most && i < count; i++)
                coincides[i] = shifts[i] == best.shift;
            *most = RT_MAX(*most, best.votes);
        }
    } while (rt_next_permutation(order, axes));
cleanup:
    rt_arena_free(&arena);
    return status;
}
