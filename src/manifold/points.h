/* The rows of a table, or of a distance matrix, made ready for measuring. */
#ifndef RT_MANIFOLD_POINTS_H
#define RT_MANIFOLD_POINTS_H

#include "core/source.h"
#include "manifold/metrics.h"
#include "manifold/space.h"

/* Of the largest distance, which is about 1. */
#define RT_DISTANCE_ROUNDING 1e-6

/* The pairs of a sparse graph, both ways. A point's entries are in the order of their indices. */
typedef struct rt_known_pairs {
    int64_t *start;
    rt_ranked *entries;
} rt_known_pairs;

typedef struct rt_points {
    int32_t count;
    int64_t dims;
    bool are_distances;  /* a row holds a point's distance to each point */
    bool are_affinities; /* and those distances are in truth likenesses */
    retino_metric metric;

    /* Values are divided by this power of two, which keeps distances in the range of floats. It
     * is 1 for a metric that has no unit. */
    double unit;
    double *values; /* NULL for a sparse graph */
    rt_known_pairs known;

    /* Not NULL where approximate neighbours will do. It gets their recall if they are taken. */
    double *recall;
} rt_points;

/* Checks and converts a table; `points` comes with `are_distances` and `metric`. `source` is for
 * its type, width and names. A missing distance stays NaN. */
retino_status rt_load_points(retino_context *context, rt_arena *arena, const retino_source *source,
                             const void *table, int64_t rows, rt_points *points);

/* The power of two by which to divide values that reach so far. */
double rt_unit_for(double reach);

/* Checks and converts a distance or an affinity. */
retino_status rt_prepare_distance(retino_context *context, const rt_points *points,
                                  const retino_source *source, int64_t row, int64_t column,
                                  double *value);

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

static inline double rt_row_distance(const rt_points *points, const double *row, int32_t point) {
    return points->are_distances
               ? row[point]
               : rt_metrics[points->metric].between(row, rt_point(points, point), points->dims);
}

#endif
