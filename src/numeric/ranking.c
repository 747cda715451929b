#include "numeric/ranking.h"

#include <math.h>
#include <stdlib.h>

static int compare_ranked(const void *left, const void *right) {
    const rt_ranked *a = left, *b = right;
    return rt_ranks_before(*b, *a) - rt_ranks_before(*a, *b);
}

void rt_rank(rt_ranked *items, int64_t count) {
    if (count > 1)
        qsort(items, (size_t)count, sizeof *items, compare_ranked);
}

static int compare_keyed(const void *left, const void *right) {
    const rt_keyed *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void rt_sort_keyed(rt_keyed *items, int64_t count) {
    if (count > 1)
        qsort(items, (size_t)count, sizeof *items, compare_keyed);
}

double rt_median(rt_ranked *values, int32_t count) {
    rt_rank(values, count);
    return count > 0 ? (values[(count - 1) / 2].cost + values[count / 2].cost) / 2 : NAN;
}
