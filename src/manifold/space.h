/* Points with distances between them: all that the manifold methods see of their input. */
#ifndef RT_MANIFOLD_SPACE_H
#define RT_MANIFOLD_SPACE_H

#include "numeric/graphs/graph.h"
#include "numeric/lengths.h"
#include "numeric/ranking.h"

typedef struct rt_space rt_space;

struct rt_space {
    int32_t count;
    const char *noun; /* "columns" or "rows", for messages */
    const void *self;

    /* May be called from any thread. NaN for a pair that a sparse graph does not join. */
    double (*distance)(const rt_space *space, int32_t a, int32_t b);

    /* Fills count x k with each point's nearest others, nearest first. k is under the count.
     * Where too few are known, the rest are infinitely far. */
    retino_status (*nearest)(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists);
};

/* Fills count x count. */
retino_status rt_all_distances(retino_context *context, const rt_space *space, rt_lengths lengths);

static inline double rt_squared_gap(const double *a, const double *b, int64_t dims) {
    double sum = 0;
    for (int64_t axis = 0; axis < dims; axis++)
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sum;
}

/* Subtracts the mean of count x dims points, which is added to `mean` unless that is NULL. */
void rt_centre_points(double *points, int64_t count, int64_t dims, double *mean);

#endif
