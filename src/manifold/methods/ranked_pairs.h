/* The pairs of non-metric scaling, in the order of their given distances. */
#ifndef RT_MANIFOLD_METHODS_RANKED_PAIRS_H
#define RT_MANIFOLD_METHODS_RANKED_PAIRS_H

#include "manifold/space.h"

#define RT_MOST_RANKED_POINTS 65536

typedef struct rt_point_pair {
    uint16_t a, b;
} rt_point_pair;

/* A pair has a > b, unless its distance equals that of the one before it. */
typedef struct rt_ranked_pairs {
    int64_t count;
    rt_point_pair *pairs;
    double *given; /* their distances */
} rt_ranked_pairs;

static inline bool rt_is_tied(rt_point_pair pair) {
    return pair.a < pair.b;
}

/* Leaves out the pairs of weight 0, unless `weights` is NULL. `scratch` owns the distances. */
retino_status rt_rank_pairs(retino_context *context, rt_arena *arena, rt_arena *scratch,
                            const rt_space *space, const double *weights, rt_ranked_pairs *ranked);

#endif
