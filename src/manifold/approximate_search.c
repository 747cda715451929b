#include "manifold/approximate_search.h"

#include "numeric/buckets/calibration.h"
#include "numeric/buckets/projection.h"

#define LEAST_POINTS 5000
#define MISSED 0.005 /* which leaves room for the sample's error, above a recall of 0.99 */
#define PREFETCHED_BYTES 1024
#define AHEAD 3 /* rows that are on their way while one is measured */

struct rt_approximate_search {
    const rt_points *points;
    double *origin; /* near the points, so that floats hold their differences */
    float *basis;   /* NULL where the whole rows are searched */
    const float *projected;
    rt_buckets buckets;
    rt_calibration calibration;
};

typedef struct query_rows {
    const rt_approximate_search *search;
    const double *rows; /* NULL for the points themselves */
    const float *projected;
} query_rows;

static rt_stored_row row_at(const query_rows *self, int32_t index) {
    const rt_points *points = self->search->points;
    return self->rows ? rt_as_stored(self->rows + index * points->dims)
                      : rt_stored_point(points, index);
}

static void read_row(const void *argument, int32_t index, float *values) {
    const query_rows *self = argument;
    const rt_points *points = self->search->points;
    if (self->projected)
        memcpy(values, self->projected + (int64_t)index * RT_PROJECTED_DIMS,
               sizeof *values * RT_PROJECTED_DIMS);
    else
        points->kernels->narrow(row_at(self, index), self->search->origin, points->dims, values);
}

static void measure(const void *argument, int32_t index, rt_ranked *others, int64_t count) {
    const query_rows *self = argument;
    const rt_points *points = self->search->points;
    rt_stored_row row = row_at(self, index);
    int64_t bytes = RT_MIN(rt_stored_bytes(points), PREFETCHED_BYTES);
    for (int64_t i = -AHEAD; i < count; i++) {
        if (i + AHEAD < count) {
            const char *next = rt_stored_point(points, others[i + AHEAD].index).values;
            for (int64_t at = 0; at < bytes; at += RT_VECTOR_BYTES)
                __builtin_prefetch(next + at);
        }
        if (i >= 0)
            others[i].cost = rt_stored_distance(points, row, others[i].index);
    }
}

static rt_vectors as_vectors(const query_rows *rows, int32_t count) {
    return (rt_vectors){count, rows->projected ? RT_PROJECTED_DIMS : rows->search->points->dims,
                        rows, read_row, measure};
}

/* The median of three rows, of which one may be an outlier. */
static retino_status choose_origin(retino_context *context, rt_arena *arena,
                                   rt_approximate_search *self) {
    const rt_points *points = self->points;
    self->origin = RT_NEW_2D(context, arena, double, 3, points->dims);
    RT_CHECK(arena->status);
    const double *rows[3];
    for (int64_t i = 0; i < 3; i++)
        rows[i] =
            rt_read_point(points, i * (points->count - 1) / 2, self->origin + i * points->dims);
    for (int64_t i = 0; i < points->dims; i++)
        self->origin[i] =
            fmax(fmin(rows[0][i], rows[1][i]), fmin(fmax(rows[0][i], rows[1][i]), rows[2][i]));
    return RETINO_OK;
}

static retino_status project(retino_context *context, rt_arena *arena, query_rows *rows,
                             int32_t count) {
    rt_vectors whole = as_vectors(rows, count);
    float *projected = RT_NEW_2D(context, arena, float, count, RT_PROJECTED_DIMS);
    RT_CHECK(arena->status);
    RT_CHECK(rt_project(context, &whole, rows->search->basis, projected));
    rows->projected = projected;
    return RETINO_OK;
}

static retino_status try_buckets(retino_context *context, rt_arena *arena, int32_t k, bool projects,
                                 rt_approximate_search *self) {
    const rt_points *points = self->points;
    query_rows own = {self};
    rt_vectors vectors = as_vectors(&own, points->count);
    self->basis =
        projects ? RT_NEW_2D(context, arena, float, RT_PROJECTED_DIMS, points->dims) : NULL;
    RT_CHECK(arena->status);
    if (projects) {
        RT_CHECK(rt_find_basis(context, &vectors, self->basis));
        RT_CHECK(project(context, arena, &own, points->count));
        vectors = as_vectors(&own, points->count);
    }
    self->projected = own.projected;
    RT_CHECK(rt_sort_into_buckets(context, arena, &vectors, &self->buckets));
    return rt_calibrate_search(context, &self->buckets, &vectors, k, MISSED, &self->calibration);
}

retino_status rt_approximate_search_new(retino_context *context, rt_arena *arena,
                                        const rt_points *points, int32_t k,
                                        rt_approximate_search **search) {
    *search = NULL;
    if (!points->recall || points->are_distances || !rt_metrics[points->metric].is_straight ||
        points->count < RT_MAX(LEAST_POINTS, 5 * rt_calibrated_length(k)) ||
        points->dims <= RT_MOST_TREE_DIMS)
        return RETINO_OK;
    rt_approximate_search *self = RT_NEW(context, arena, rt_approximate_search, 1);
    RT_CHECK(arena->status);
    self->points = points;
    RT_CHECK(choose_origin(context, arena, self));
    RT_CHECK(rt_progress(context, "nearest rows", 0));
    if (points->dims > (int64_t)2 * RT_PROJECTED_DIMS)
        RT_CHECK(try_buckets(context, arena, k, true, self));
    if (!self->calibration.is_sound)
        RT_CHECK(try_buckets(context, arena, k, false, self));
    if (self->calibration.is_sound)
        *search = self;
    else
        rt_note(
            context, RETINO_NOTE,
            "the approximate search cannot tell such close rows apart, so the exact one was used");
    return RETINO_OK;
}

retino_status rt_search_approximately(retino_context *context, const rt_approximate_search *search,
                                      const double *rows, int32_t count, rt_ranked *lists) {
    retino_status status;
    rt_arena arena = {0};
    query_rows queries = {search, rows, rows ? NULL : search->projected};
    if (rows && search->basis)
        RT_TRY(project(context, &arena, &queries, count));
    rt_vectors vectors = as_vectors(&queries, count);
    RT_TRY(rt_search_buckets(context, &search->buckets, &search->calibration.plan, &vectors, !rows,
                             lists));
    if (!rows)
        *search->points->recall = rt_sampled_recall(&search->calibration, lists);
cleanup:
    rt_arena_free(&arena);
    return status;
}
