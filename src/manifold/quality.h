/* How well an embedding keeps the distances and the neighbours of its space. */
#ifndef RT_MANIFOLD_QUALITY_H
#define RT_MANIFOLD_QUALITY_H

#include "core/model.h"
#include "manifold/scaling.h"
#include "manifold/space.h"

/* Sums over pairs of the given distance x and the embedded one y. */
typedef struct rt_pair_sums {
    double count, x, y, xx, yy, xy;
} rt_pair_sums;

static inline void rt_add_pair(rt_pair_sums *sums, double x, double y) {
    sums->count++;
    sums->x += x;
    sums->y += y;
    sums->xx += x * x;
    sums->yy += y * y;
    sums->xy += x * y;
}

/* 1 - r^2. */
double rt_unexplained_share(const rt_pair_sums *sums);

/* Adds "trustworthiness" and "quality_points", and "residual_variance" and, if `has_scale`,
 * "stress" where the method has not. Large sets are judged from a sample of their points. */
retino_status rt_add_quality(retino_context *context, const rt_space *space,
                             const rt_embedding *embedding, bool has_scale, int64_t distance_cost,
                             retino_model *model);

#endif
