#include "manifold/approximate_search.h"

#include "core/pool.h"
#include "core/random.h"
#include "numeric/neighbour_descent.h"

#include <string.h>

#define LEAST_POINTS 5000
#define LEAST_DIMS 11 /* under which a tree is exact and quicker */
#define SPARE_CANDIDATES 10
#define LEAST_CANDIDATES 20
#define SPARE_MEASURED 4 /* for what the bytes put in the wrong order */
#define SAMPLED 64
#define LEAST_RECALL 0.9
#define BAND 256

typedef struct search_job {
    const rt_points *points;
    int32_t k, length;
    rt_ranked *lists;
    rt_byte_vectors vectors;
    int8_t *bytes;
    double *squares, *middle, scale;
    int32_t *candidates, *order;
    double least_likeness[SAMPLED];
    int32_t sampled[SAMPLED];
    _Atomic int32_t *nearer; /* for each sampled row and rank: the rows that are truly nearer */
} search_job;

/* One scale for all the columns, as distances need. */
static retino_status choose_scale(retino_context *context, rt_arena *arena, search_job *job) {
    const rt_points *points = job->points;
    double *low = RT_NEW(context, arena, double, points->dims), reach = 0;
    double *high = job->middle = RT_NEW(context, arena, double, points->dims);
    RT_CHECK(arena->status);
    memcpy(low, points->values, sizeof(double) * (size_t)points->dims);
    memcpy(high, points->values, sizeof(double) * (size_t)points->dims);
    for (int64_t row = 0; row < points->count; row++) {
        for (int64_t i = 0; i < points->dims; i++) {
            low[i] = RT_MIN(low[i], rt_point(points, row)[i]);
            high[i] = RT_MAX(high[i], rt_point(points, row)[i]);
        }
    }
    for (int64_t i = 0; i < points->dims; i++) {
        reach = fmax(reach, high[i] - low[i]);
        job->middle[i] = (low[i] + high[i]) / 2;
    }
    job->scale = reach > 0 ? 255 / reach : 1;
    return RETINO_OK;
}

static void round_row(void *argument, int64_t row, int worker) {
    (void)worker;
    const search_job *job = argument;
    const double *values = rt_point(job->points, row), *middle = job->middle;
    int8_t *restrict bytes = job->bytes + row * job->vectors.length;
    int32_t squares = 0;
    for (int64_t i = 0, dims = job->points->dims; i < dims; i++) {
        int32_t level = (int32_t)((values[i] - middle[i]) * job->scale + 128) - 128;
        bytes[i] = (int8_t)level;
        squares += level * level;
    }
    job->squares[row] = squares;
}

static void measure_candidates(void *argument, int64_t place, int worker) {
    (void)worker;
    const search_job *job = argument;
    int64_t row = job->order[place];
    const int32_t *candidates = job->candidates + row * job->length;
    rt_ranked *list = job->lists + row * job->k;
    rt_shortlist_clear(list, job->k);
    for (int32_t i = 0; i < job->k + SPARE_MEASURED; i++)
        rt_shortlist_offer(
            list, job->k,
            (rt_ranked){rt_row_distance(job->points, rt_point(job->points, row), candidates[i]),
                        candidates[i]});
}

static void check_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const search_job *job = argument;
    const rt_points *points = job->points;
    double likenesses[SAMPLED];
    for (int64_t other = band * BAND; other < RT_MIN((band + 1) * BAND, points->count); other++) {
        rt_likenesses(&job->vectors, (int32_t)other, job->sampled, SAMPLED, likenesses);
        for (int64_t sample = 0; sample < SAMPLED; sample++) {
            int64_t row = job->sampled[sample];
            if (other == row || likenesses[sample] < job->least_likeness[sample])
                continue;
            double distance = rt_row_distance(points, rt_point(points, row), (int32_t)other);
            const rt_ranked *list = job->lists + row * job->k;
            for (int32_t rank = job->k - 1; rank >= 0 && distance < list[rank].cost; rank--)
                job->nearer[sample * job->k + rank]++;
        }
    }
}

/* Rounding changes each column's gap by under one level, which bounds who may be nearer. */
static void draw_sample(search_job *job) {
    const rt_points *points = job->points;
    for (int sample = 0; sample < SAMPLED; sample++) {
        int64_t row = (int64_t)(rt_hash(1, (uint64_t)sample) % (uint64_t)points->count);
        const double *last = rt_point(points, job->lists[(row + 1) * job->k - 1].index);
        double levels =
            job->scale * sqrt(rt_squared_gap(rt_point(points, row), last, points->dims)) +
            sqrt((double)points->dims);
        job->sampled[sample] = (int32_t)row;
        job->least_likeness[sample] = 1 / (1 + levels * levels);
    }
}

/* A neighbour is a true one when fewer than k rows are nearer, which is fair to ties. */
static retino_status measure_recall(retino_context *context, search_job *job, double *recall) {
    draw_sample(job);
    RT_CHECK(rt_parallel(context, rt_ceil_div(job->points->count, BAND), check_band, job));
    *recall = 0;
    for (int i = 0; i < SAMPLED * job->k; i++)
        *recall += job->nearer[i] < job->k;
    *recall /= SAMPLED * job->k;
    return RETINO_OK;
}

static retino_status search(retino_context *context, rt_arena *arena, search_job *job,
                            double *recall) {
    int32_t count = job->points->count;
    int64_t length = rt_ceil_div(job->points->dims, RT_VECTOR_BYTES) * RT_VECTOR_BYTES;
    job->bytes = RT_NEW_2D(context, arena, int8_t, count, length);
    job->squares = RT_NEW(context, arena, double, count);
    job->candidates = RT_NEW_2D(context, arena, int32_t, count, job->length);
    job->order = RT_NEW(context, arena, int32_t, count);
    job->nearer = RT_NEW_2D(context, arena, _Atomic int32_t, SAMPLED, job->k);
    job->vectors = (rt_byte_vectors){NULL, count, length, job->bytes, .squares = job->squares};
    RT_CHECK(choose_scale(context, arena, job));
    RT_CHECK(rt_choose_kernels(context, &job->vectors.kernels));
    RT_CHECK(rt_parallel(context, count, round_row, job));
    rt_descent descent = {&job->vectors, job->length, job->k, .has_hubs = true,
                          .order = job->order};
    RT_CHECK(rt_descend_to_neighbours(context, &descent, job->candidates, recall));
    RT_CHECK(rt_parallel(context, count, measure_candidates, job));
    return measure_recall(context, job, recall);
}

retino_status rt_search_approximately(retino_context *context, const rt_points *points, int32_t k,
                                      rt_ranked *lists, bool *is_done) {
    *is_done = false;
    if (!points->recall || points->are_distances || !rt_metrics[points->metric].is_straight ||
        points->count < LEAST_POINTS || points->dims < LEAST_DIMS ||
        points->dims > RT_LONGEST_BYTES || k + 2 * SPARE_MEASURED > RT_MOST_DESCENT_LENGTH)
        return RETINO_OK;
    rt_arena arena = {0};
    int32_t length = RT_MAX(k + SPARE_CANDIDATES, LEAST_CANDIDATES);
    search_job job = {points, k, RT_MIN(length, RT_MOST_DESCENT_LENGTH), lists};
    double recall = 0;
    retino_status status = search(context, &arena, &job, &recall);
    rt_arena_free(&arena);
    RT_CHECK(status);
    *is_done = recall >= LEAST_RECALL;
    if (*is_done)
        *points->recall = recall;
    else
        rt_note(context, RETINO_NOTE,
                "the approximate search found only %.0f%% of a sample's neighbours, so the exact "
                "one was used",
                100 * recall);
    return RETINO_OK;
}
