/* A matrix of lengths, in floats to save memory or in doubles for accuracy. */
#ifndef RT_NUMERIC_LENGTHS_H
#define RT_NUMERIC_LENGTHS_H

#include "core/arena.h"

/* One of the two is NULL. */
typedef struct rt_lengths {
    float *floats;
    double *doubles;
} rt_lengths;

/* Reports failure through the arena. */
#define RT_NEW_LENGTHS(context, arena, rows, columns, are_doubles)                                 \
    ((are_doubles) ? (rt_lengths){.doubles = RT_NEW_2D(context, arena, double, rows, columns)}     \
                   : (rt_lengths){RT_NEW_2D(context, arena, float, rows, columns)})

static inline double rt_length_at(rt_lengths lengths, int64_t at) {
    return lengths.doubles ? lengths.doubles[at] : lengths.floats[at];
}

static inline void rt_set_length(rt_lengths lengths, int64_t at, double length) {
    if (lengths.doubles)
        lengths.doubles[at] = length;
    else
        lengths.floats[at] = (float)length;
}

#endif
