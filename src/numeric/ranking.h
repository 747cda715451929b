/* Sorting and short lists under a total order, so that ties never depend on timing. */
#ifndef RT_NUMERIC_RANKING_H
#define RT_NUMERIC_RANKING_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Ranks by cost, then by index. */
typedef struct rt_ranked {
    double cost;
    int32_t index;
} rt_ranked;

static inline bool rt_ranks_before(rt_ranked a, rt_ranked b) {
    return a.cost < b.cost || (a.cost == b.cost && a.index < b.index);
}

void rt_rank(rt_ranked *items, int64_t count);

/* A short list keeps, in order, the `length` best items offered to it. */
static inline void rt_shortlist_clear(rt_ranked *list, int64_t length) {
    for (int64_t i = 0; i < length; i++)
        list[i] = (rt_ranked){INFINITY, INT32_MAX};
}

static inline void rt_shortlist_offer(rt_ranked *list, int64_t length, rt_ranked item) {
    int64_t place = length - 1;
    if (!rt_ranks_before(item, list[place]))
        return;
    for (; place > 0 && rt_ranks_before(item, list[place - 1]); place--)
        list[place] = list[place - 1];
    list[place] = item;
}

/* Ranks by key, then by index. */
typedef struct rt_keyed {
    uint64_t key;
    int64_t index;
} rt_keyed;

void rt_sort_keyed(rt_keyed *items, int64_t count);

/* Task `index` of a lower triangle, row by row: (0, 0), (1, 0), (1, 1), (2, 0), ... */
static inline void rt_triangle_pair(int64_t index, int64_t *row, int64_t *column) {
    *row = (int64_t)((sqrt(8 * (double)index + 1) - 1) / 2);
    *column = index - *row * (*row + 1) / 2;
}

static inline int64_t rt_triangle_size(int64_t side) {
    return side * (side + 1) / 2;
}

/* Of the costs, which it sorts. NAN for none. */
double rt_median(rt_ranked *values, int32_t count);

#endif
