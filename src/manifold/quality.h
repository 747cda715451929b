/* How well an embedding keeps the distances and the neighbours of its space. */
#ifndef RT_MANIFOLD_QUALITY_H
#define RT_MANIFOLD_QUALITY_H

#include "core/model.h"
#include "manifold/points.h"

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

typedef struct rt_judged_embedding {
    const rt_points *given;
    const double *points; /* count x dims, in the units of the given ones */
    int dims;
    const rt_ranked *lists; /* count x k of the given points, if the method has them; or NULL */
    int32_t k;
} rt_judged_embedding;

typedef struct rt_quality {
    double trustworthiness, continuity;
    double distance_correlation; /* Spearman's */
    double residual_variance, stress;
    int32_t judged;
    float *scores; /* each point's trustworthiness; NULL unless all were judged */
    int64_t pair_count;
    double *pairs; /* the given and the embedded distance of all pairs, or of random ones */
} rt_quality;

retino_status rt_judge_embedding(retino_context *context, rt_arena *arena,
                                 const rt_judged_embedding *embedding, rt_quality *quality);

/* Leaves any figure that the method has added. `point_of` gives each of the rows its point. */
void rt_add_quality(retino_context *context, const rt_quality *quality, bool has_scale,
                    const int32_t *point_of, int64_t rows, retino_model *model);

#endif
