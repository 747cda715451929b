/* The rows of a table, or of a distance matrix, made ready for measuring. */
#ifndef RT_MANIFOLD_POINTS_H
#define RT_MANIFOLD_POINTS_H

#include "core/source.h"
#include "manifold/metrics.h"
#include "manifold/space.h"

/* Of the largest distance, which is about 1. */
#define RT_DISTANCE_ROUNDING 1e-6

/* Beyond this many, work on all pairs gives way to approximations unless the user forbids it. */
#define RT_MOST_EXACT_POINTS 20000
#define RT_MOST_TREE_DIMS 10 /* for a k-d tree, which is then exact and quicker than all else */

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
    double *values; /* NULL for a sparse graph, and where the rows stay in their table */
    /* Euclidean rows that are only measured need no copy. */
    bool may_stay_in_table;
    rt_stored_row table;
    const int32_t *row_of; /* each point's row of that table; NULL for all in turn */
    const rt_kernels *kernels;
    rt_known_pairs known;

    /* Not NULL where approximate neighbours will do. It gets their recall if they are taken. */
    double *recall;
} rt_points;

/* Checks and converts a table; `points` comes with `are_distances` and `metric`. `source` is for
 * its type, width and names. A missing distance stays NaN. The table must last if the points
 * `may_stay_in_table`. */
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

/* Narrows the points, in place, to those listed in rising order. The list must last. */
void rt_keep_points(rt_points *points, const int32_t *kept, int32_t count);

/* A copy with just the listed points, or for NULL with the first ones. */
retino_status rt_choose_points(retino_context *context, rt_arena *arena, const rt_points *points,
                               const int32_t *chosen, int32_t count, rt_points *subset);

static inline bool rt_are_euclidean(const rt_points *points) {
    return !points->are_distances && points->metric == RETINO_METRIC_EUCLIDEAN;
}

static inline double *rt_point(const rt_points *points, int64_t index) {
    return points->values + index * points->dims;
}

static inline bool rt_has_values(const rt_points *points) {
    return points->values || points->table.values;
}

static inline rt_stored_row rt_as_stored(const double *row) {
    return (rt_stored_row){row, RETINO_FLOAT64, 1};
}

static inline int64_t rt_stored_bytes(const rt_points *points) {
    retino_type type = points->values ? RETINO_FLOAT64 : points->table.type;
    return points->dims * (type == RETINO_UINT8 ? 1 : type == RETINO_FLOAT32 ? 4 : 8);
}

static inline rt_stored_row rt_stored_point(const rt_points *points, int64_t index) {
    if (points->values)
        return rt_as_stored(rt_point(points, index));
    rt_stored_row row = points->table;
    row.values = (const char *)row.values +
                 (points->row_of ? points->row_of[index] : index) * rt_stored_bytes(points);
    return row;
}

/* Gives the point's values, in `room` unless they stand ready. */
const double *rt_read_point(const rt_points *points, int64_t index, double *room);

/* `row` is a stored point, or a prepared row of doubles. */
static inline double rt_stored_distance(const rt_points *points, rt_stored_row row, int32_t point) {
    if (points->are_distances)
        return ((const double *)row.values)[point];
    return points->table.values
               ? sqrt(points->kernels->squared_gap(row, rt_stored_point(points, point),
                                                   points->dims))
               : rt_metrics[points->metric].between(row.values, rt_point(points, point),
                                                    points->dims);
}

static inline double rt_row_distance(const rt_points *points, const double *row, int32_t point) {
    return rt_stored_distance(points, rt_as_stored(row), point);
}

#endif
