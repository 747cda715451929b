#include "manifold/point_search.h"

#include "core/pool.h"
#include "manifold/approximate_search.h"
#include "manifold/known_pairs.h"
#include "numeric/kd_tree.h"
#include "numeric/nearest.h"

#define MARGIN 8         /* extra candidates from the products */
#define FLOAT_ERROR 4e-6 /* of a product, relative to the squared lengths */
#define QUERIES_PER_TASK 32

struct rt_point_search {
    const rt_points *points;
    int32_t k;
    rt_approximate_search *approximate;
    rt_kd_tree tree;       /* in use when it has points */
    rt_float_rows rounded; /* in use when it has values */
    double *centre;
};

typedef struct search_job {
    const rt_point_search *search;
    const double *rows;
    int32_t count, k, candidate_count;
    rt_ranked *lists, *candidates;
} search_job;

/* NULL for `rows` means the points. */
static rt_stored_row row_at(const rt_points *points, const double *rows, int64_t index) {
    return rows ? rt_as_stored(rows + index * points->dims) : rt_stored_point(points, index);
}

static retino_status round_rows(retino_context *context, rt_arena *arena,
                                const rt_point_search *search, const double *rows, int32_t count,
                                rt_float_rows *rounded) {
    const rt_points *points = search->points;
    int64_t dims = points->dims;
    float *values = RT_NEW_2D(context, arena, float, count, dims);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < count; row++)
        points->kernels->narrow(row_at(points, rows, row), search->centre, dims,
                                values + row * dims);
    *rounded = (rt_float_rows){values, count, dims};
    return RETINO_OK;
}

retino_status rt_point_search_new(retino_context *context, rt_arena *arena, const rt_points *points,
                                  int32_t k, rt_point_search **search) {
    rt_point_search *self = *search = RT_NEW(context, arena, rt_point_search, 1);
    double *centre = RT_NEW_2D(context, arena, double, 2, points->dims);
    RT_CHECK(arena->status);
    *self = (rt_point_search){.points = points, .k = k, .centre = centre};
    bool is_manhattan = points->metric == RETINO_METRIC_MANHATTAN;
    bool is_straight = !points->are_distances && rt_metrics[points->metric].is_straight;
    if ((is_straight || is_manhattan) && points->dims <= RT_MOST_TREE_DIMS)
        return rt_kd_build(context, arena, points->values, points->count, (int)points->dims,
                           is_manhattan ? RT_KD_ABSOLUTE : RT_KD_SQUARED, &self->tree);
    RT_CHECK(rt_approximate_search_new(context, arena, points, k, &self->approximate));
    if (!is_straight || self->approximate)
        return RETINO_OK;
    for (int64_t row = 0; row < points->count; row++) {
        const double *values = rt_read_point(points, row, centre + points->dims);
        for (int64_t i = 0; i < points->dims; i++)
            centre[i] += values[i];
    }
    for (int64_t i = 0; i < points->dims; i++)
        centre[i] /= points->count;
    return round_rows(context, arena, self, NULL, points->count, &self->rounded);
}

/* False when rounding might have kept a nearer point off the list of candidates. */
static bool rank_candidates(const search_job *job, rt_stored_row row, int64_t query,
                            rt_ranked *list) {
    const rt_points *points = job->search->points;
    const rt_ranked *candidates = job->candidates + query * job->candidate_count;
    rt_shortlist_clear(list, job->k);
    for (int32_t i = 0; i < job->candidate_count; i++)
        rt_shortlist_offer(
            list, job->k,
            (rt_ranked){rt_stored_distance(points, row, candidates[i].index), candidates[i].index});
    double last = points->kernels->squared_gap(row, rt_stored_point(points, list[job->k - 1].index),
                                               points->dims);
    double error =
        FLOAT_ERROR *
        (points->kernels->squared_gap(rt_as_stored(job->search->centre), row, points->dims) + last);
    return last + 3 * error < candidates[job->candidate_count - 1].cost;
}

static void answer_query(const search_job *job, int32_t query) {
    const rt_points *points = job->search->points;
    rt_stored_row row = row_at(points, job->rows, query);
    int32_t except = job->rows ? -1 : query;
    rt_ranked *list = job->lists + (int64_t)query * job->k;
    if (job->search->tree.points) {
        rt_kd_nearest(&job->search->tree, row.values, except, list, job->k);
        for (int32_t i = 0; points->metric != RETINO_METRIC_MANHATTAN && i < job->k; i++)
            list[i].cost =
                points->metric == RETINO_METRIC_EUCLIDEAN ? sqrt(list[i].cost) : list[i].cost / 2;
    } else if (!job->candidates || !rank_candidates(job, row, query, list)) {
        rt_shortlist_clear(list, job->k);
        for (int32_t point = 0; point < points->count; point++)
            if (point != except)
                rt_shortlist_offer(list, job->k,
                                   (rt_ranked){rt_stored_distance(points, row, point), point});
    }
}

static void answer_queries(void *argument, int64_t task, int worker) {
    (void)worker;
    const search_job *job = argument;
    /* In the tree's own order, one query leaves in the cache what the next needs. */
    const int32_t *order = job->rows ? NULL : job->search->tree.index;
    int64_t first = task * QUERIES_PER_TASK;
    for (int64_t i = first; i < RT_MIN(first + QUERIES_PER_TASK, job->count); i++)
        answer_query(job, order ? order[i] : (int32_t)i);
}

retino_status rt_point_search_run(retino_context *context, const rt_point_search *search,
                                  const double *rows, int32_t count, rt_ranked *lists) {
    if (search->approximate)
        return rt_search_approximately(context, search->approximate, rows, count, lists);
    retino_status status;
    rt_arena arena = {0};
    search_job job = {search, rows, count, search->k, search->k + MARGIN, lists, NULL};
    if (search->rounded.values && job.candidate_count < search->points->count) {
        rt_float_rows queries;
        job.candidates = RT_NEW_2D(context, &arena, rt_ranked, count, job.candidate_count);
        RT_TRY(rows ? round_rows(context, &arena, search, rows, count, &queries) : arena.status);
        RT_TRY(rt_nearest_by_products(context, &search->rounded, rows ? &queries : NULL,
                                      job.candidate_count, job.candidates));
    }
    status = rt_parallel_stage(context, "nearest rows", rt_ceil_div(count, QUERIES_PER_TASK),
                               answer_queries, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

static double distance(const rt_space *space, int32_t a, int32_t b) {
    return rt_stored_distance(space->self, rt_stored_point(space->self, a), b);
}

static retino_status nearest(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists) {
    rt_arena arena = {0};
    rt_point_search *search;
    retino_status status = rt_point_search_new(context, &arena, space->self, k, &search);
    if (status == RETINO_OK)
        status = rt_point_search_run(context, search, NULL, space->count, lists);
    rt_arena_free(&arena);
    return status;
}

rt_space rt_point_space(const rt_points *points) {
    if (points->known.start)
        return rt_known_pair_space(points);
    return (rt_space){points->count, "rows", points, distance, nearest};
}
