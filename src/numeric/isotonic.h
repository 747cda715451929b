/* The closest sequence that never falls. */
#ifndef RT_NUMERIC_ISOTONIC_H
#define RT_NUMERIC_ISOTONIC_H

#include <stdint.h>

/* A run of the sequence: its weighted sum, its weight, and where it ends. */
typedef struct rt_pool_of_values {
    double sum, weight;
    int64_t end;
} rt_pool_of_values;

/* Adds a run to a stack of `*count`, and pools adjacent violators (Kruskal, 1964). Each run's
 * fitted value is then its sum over its weight. */
static inline void rt_isotonic_push(rt_pool_of_values *stack, int64_t *count,
                                    rt_pool_of_values run) {
    while (*count > 0 && stack[*count - 1].sum * run.weight > run.sum * stack[*count - 1].weight) {
        run.sum += stack[--*count].sum;
        run.weight += stack[*count].weight;
    }
    stack[(*count)++] = run;
}

#endif
