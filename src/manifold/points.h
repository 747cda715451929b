/* The rows of a table, or of a distance matrix, made ready for measuring. */
#ifndef RT_MANIFOLD_POINTS_H
#define RT_MANIFOLD_POINTS_H

#include "core/source.h"
#include "manifold/space.h"

#include <retino/embed.h>

typedef struct rt_points {
    int32_t count;
    int64_t dims;
    bool are_distances; /* a row holds a point's distance to each point */
    retino_metric metric;

    /* Values are divided by this power of two, which keeps distances in the range of floats. For
     * cosine and correlation distances it is 1, and rows have length 1. */
    double unit;
    double *values;
} rt_points;

/* Checks and converts a table; `points` comes with `are_distances` and `metric`. `source` is for
 * its type, width and names. A missing distance stays NaN. */
retino_status rt_load_points(retino_context *context, rt_arena *arena, const retino_source *source,
                             const void *table, int64_t rows, rt_points *points);

/* Checks and converts, in place, the doubles of row `row` of `source`. */
retino_status rt_prepare_row(retino_context *context, const rt_points *points,
                             const retino_source *source, int64_t row, double *values);

/* Gives each point the first that equals it. */
retino_status rt_find_duplicates(retino_context *context, const rt_points *points,
                                 int32_t *first_of, int32_t *distinct);

/* Narrows the points, in place, to those listed in rising order. */
void rt_keep_points(rt_points *points, const int32_t *kept, int32_t count);

static inline bool rt_are_euclidean(const rt_points *points) {
    return !points->are_distances && points->metric == RETINO_METRIC_EUCLIDEAN;
}

static inline double *rt_point(const rt_points *points, int64_t index) {
    return points->values + index * points->dims;
}

double rt_row_distance(const rt_points *points, const double *row, int32_t point);

#endif
