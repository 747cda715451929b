/* Trustworthiness (Venna and Kaski, 2001) asks how far beyond k the true ranks of the embedded
 * neighbours lie, and continuity asks the reverse. Among many points a rank is estimated from a few
 * random others. Those errors are independent, and vanish in the mean over the points. */
#include "manifold/quality.h"

#include "core/pool.h"
#include "core/random.h"
#include "core/shape.h"
#include "manifold/point_search.h"

#include <string.h>

#define NEIGHBOURS 5     /* as in scikit-learn */
#define RANKED_PAIRS 1e6 /* so every pair of up to 1,000 points */
#define LEAST_OTHERS 64
#define SAMPLE 5000 /* of the points, where the neighbours of all would take long to find */
#define FEW_DIMS 3  /* in which they never do */
#define BAND 32     /* of points, which are ranked against the same others */
#define CORRELATED_PAIRS 10000
#define PAIRS_KEPT 3000

typedef struct ranking {
    const rt_points *ranked, *other; /* where the ranks are taken, and where the neighbours were */
    const int32_t *shuffled;
    int32_t judged, others, k;
    const rt_ranked *lists; /* of all points in turn, or else of the first that are shuffled */
    int32_t stride;
    float *scores;
    rt_pair_sums *sums; /* of each band; may be NULL */
} ranking;

double rt_unexplained_share(const rt_pair_sums *sums) {
    double xx = sums->count * sums->xx - sums->x * sums->x;
    double yy = sums->count * sums->yy - sums->y * sums->y;
    double xy = sums->count * sums->xy - sums->x * sums->y;
    if (xx <= 1e-12 * sums->x * sums->x)
        return 0;
    return yy > 0 ? fmax(1 - xy * xy / (xx * yy), 0) : 1;
}

static double between(const rt_points *points, int32_t a, int32_t b) {
    return rt_stored_distance(points, rt_stored_point(points, a), b);
}

static double excess_rank(const ranking *self, int64_t index, int64_t first, rt_pair_sums *sums) {
    int64_t count = self->ranked->count, nearer[NEIGHBOURS] = {0}, seen = 0;
    int32_t point = self->judged < count ? self->shuffled[index] : (int32_t)index;
    rt_stored_row row = rt_stored_point(self->ranked, point);
    double bars[NEIGHBOURS] = {0}, excess = 0;
    for (int i = 0; i < self->k; i++)
        bars[i] =
            rt_stored_distance(self->ranked, row, self->lists[index * self->stride + i].index);
    for (int64_t place = first; place < first + self->others; place++) {
        int32_t other = self->shuffled[place < count ? place : place - count];
        if (other == point)
            continue;
        double distance = rt_stored_distance(self->ranked, row, other);
        for (int i = 0; i < NEIGHBOURS; i++)
            nearer[i] += distance < bars[i];
        if (self->sums)
            rt_add_pair(sums, distance, between(self->other, point, other));
        seen++;
    }
    for (int i = 0; i < self->k; i++)
        excess += fmax((double)(nearer[i] * (count - 1)) / (double)seen + 1 - self->k, 0);
    return excess;
}

static void rank_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const ranking *self = argument;
    double count = self->ranked->count, worst = self->k * (2 * count - 3 * self->k - 1) / 2;
    rt_pair_sums sums = {0};
    for (int64_t i = band * BAND; i < RT_MIN((band + 1) * BAND, self->judged); i++) {
        double excess = excess_rank(self, i, band * self->others % self->ranked->count, &sums);
        self->scores[i] = self->k > 0 ? (float)fmax(1 - excess / worst, 0) : 1;
    }
    if (self->sums)
        self->sums[band] = sums;
}

/* The sample is searched for as new rows are, so each finds itself or a twin, which is dropped. */
static retino_status find_neighbours(retino_context *context, rt_arena *arena, ranking *self) {
    rt_points points = *self->other;
    double recall;
    points.recall = points.count > RT_MOST_EXACT_POINTS ? &recall : NULL;
    bool is_sample = self->judged < points.count;
    self->stride = self->k + is_sample;
    rt_ranked *lists = RT_NEW_2D(context, arena, rt_ranked, self->judged, self->stride);
    double *rows = is_sample ? RT_NEW_2D(context, arena, double, self->judged, points.dims) : NULL;
    rt_point_search *search;
    RT_CHECK(rt_point_search_new(context, arena, &points, self->stride, &search));
    for (int64_t i = 0; is_sample && i < self->judged; i++) {
        double *row = rows + i * points.dims;
        memmove(row, rt_read_point(&points, self->shuffled[i], row),
                sizeof *row * (size_t)points.dims);
    }
    RT_CHECK(rt_point_search_run(context, search, rows, self->judged, lists));
    for (int64_t i = 0; is_sample && i < self->judged; i++)
        for (rt_ranked *each = lists + i * self->stride; each < lists + i * self->stride + self->k;
             each++)
            if (each->index == self->shuffled[i])
                *each = lists[i * self->stride + self->k];
    self->lists = lists;
    return RETINO_OK;
}

static retino_status take_ranks(retino_context *context, rt_arena *arena, ranking *self,
                                double *mean) {
    retino_status status;
    rt_arena scratch = {0};
    self->scores = RT_NEW(context, arena, float, self->judged);
    RT_TRY(arena->status);
    if (!self->lists && self->k > 0)
        RT_TRY(find_neighbours(context, &scratch, self));
    RT_TRY(rt_parallel_stage(context, "measuring quality", rt_ceil_div(self->judged, BAND),
                             rank_band, self));
    *mean = 0;
    for (int32_t i = 0; i < self->judged; i++)
        *mean += self->scores[i];
    *mean /= self->judged;
cleanup:
    rt_arena_free(&scratch);
    return status;
}

/* The ranks have a mean of 0, and ties share theirs. */
static void replace_by_ranks(rt_ranked *items, int64_t count, double *ranks) {
    rt_rank(items, count);
    for (int64_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !(items[end].cost > items[first].cost))
            end++;
        for (int64_t i = first; i < end; i++)
            ranks[items[i].index] = (double)(first + end - count) / 2;
    }
}

static retino_status correlate_pairs(retino_context *context, rt_arena *arena,
                                     const rt_points *given, const rt_points *embedded,
                                     rt_quality *quality) {
    int64_t all = rt_triangle_size(given->count - 1), count = RT_MIN(all, CORRELATED_PAIRS);
    double *pairs = quality->pairs = RT_NEW_2D(context, arena, double, count, 2);
    double *ranks = RT_NEW_2D(context, arena, double, 2, count), products[3] = {0};
    rt_ranked *items = RT_NEW(context, arena, rt_ranked, count);
    int32_t *order = RT_NEW(context, arena, int32_t, count);
    RT_CHECK(arena->status);
    rt_random random = rt_random_stream(0, 2);
    rt_random_order(&random, order, (int32_t)count);
    for (int64_t i = 0, a, b; i < count; i++) {
        rt_triangle_pair(
            all > count ? (int64_t)(rt_random_bits(&random) % (uint64_t)all) : order[i], &a, &b);
        pairs[2 * i] = between(given, (int32_t)a + 1, (int32_t)b);
        pairs[2 * i + 1] = between(embedded, (int32_t)a + 1, (int32_t)b);
    }
    for (int64_t side = 0; side < 2; side++) {
        for (int64_t i = 0; i < count; i++)
            items[i] = (rt_ranked){pairs[2 * i + side], (int32_t)i};
        replace_by_ranks(items, count, ranks + side * count);
    }
    for (int64_t i = 0; i < count; i++) {
        double a = ranks[i], b = ranks[count + i];
        products[0] += a * a;
        products[1] += b * b;
        products[2] += a * b;
    }
    quality->pair_count = RT_MIN(count, PAIRS_KEPT);
    quality->distance_correlation = products[0] == 0 ? 1
                                    : products[1] == 0
                                        ? 0
                                        : products[2] / sqrt(products[0] * products[1]);
    return RETINO_OK;
}

/* A trace of noise breaks ties, through which a tree would have to search at length. */
static retino_status as_points(retino_context *context, rt_arena *arena,
                               const rt_judged_embedding *embedding, rt_points *points) {
    int64_t size = (int64_t)embedding->given->count * embedding->dims;
    *points = (rt_points){embedding->given->count, embedding->dims, .unit = 1,
                          .values = RT_NEW(context, arena, double, size),
                          .kernels = embedding->given->kernels};
    RT_CHECK(arena->status);
    double reach = 0;
    for (int64_t i = 0; points->count > SAMPLE && i < size; i++)
        reach = fmax(reach, fabs(embedding->points[i]));
    rt_random random = rt_random_stream(0, 3);
    for (int64_t i = 0; i < size; i++)
        points->values[i] =
            embedding->points[i] + 1e-13 * reach * rt_random_between(&random, -1, 1);
    return RETINO_OK;
}

static void add_up_pairs(const rt_pair_sums *bands, int64_t count, rt_quality *quality) {
    rt_pair_sums total = {0};
    for (const rt_pair_sums *sums = bands; sums < bands + count; sums++)
        total = (rt_pair_sums){total.count + sums->count, total.x + sums->x,   total.y + sums->y,
                               total.xx + sums->xx,       total.yy + sums->yy, total.xy + sums->xy};
    quality->stress = total.xx > 0 ? fmax(total.xx - 2 * total.xy + total.yy, 0) / total.xx : 0;
    quality->residual_variance = rt_unexplained_share(&total);
}

retino_status rt_judge_embedding(retino_context *context, rt_arena *arena,
                                 const rt_judged_embedding *embedding, rt_quality *quality) {
    const rt_points *given = embedding->given;
    rt_points embedded;
    int32_t count = given->count, k = RT_MIN(NEIGHBOURS, (count - 1) / 2),
            sample = RT_MIN(count, SAMPLE);
    int32_t *shuffled = RT_NEW(context, arena, int32_t, count);
    int32_t others = RT_MIN(RT_MAX((int32_t)(RANKED_PAIRS / count), LEAST_OTHERS), count);
    ranking trust = {given,
                     &embedded,
                     shuffled,
                     embedding->dims <= FEW_DIMS || count <= RT_MOST_EXACT_POINTS ? count : sample,
                     others,
                     k,
                     .sums = RT_NEW(context, arena, rt_pair_sums, rt_ceil_div(count, BAND))};
    ranking continuity = {&embedded, given, shuffled, sample, others, k};
    if (embedding->lists && embedding->k >= k)
        continuity =
            (ranking){&embedded, given, shuffled, count, others, k, embedding->lists, embedding->k};
    RT_CHECK(as_points(context, arena, embedding, &embedded));
    rt_random random = rt_random_stream(0, 1);
    rt_random_order(&random, shuffled, count);
    RT_CHECK(take_ranks(context, arena, &trust, &quality->trustworthiness));
    RT_CHECK(take_ranks(context, arena, &continuity, &quality->continuity));
    quality->judged = trust.judged;
    quality->scores = trust.judged == count ? trust.scores : NULL;
    add_up_pairs(trust.sums, rt_ceil_div(trust.judged, BAND), quality);
    return correlate_pairs(context, arena, given, &embedded, quality);
}

void rt_add_quality(retino_context *context, const rt_quality *quality, bool has_scale,
                    const int32_t *point_of, int64_t rows, retino_model *model) {
    if (has_scale && !rt_model_has(model, "stress"))
        rt_model_add_real(context, model, "stress", quality->stress);
    if (!rt_model_has(model, "residual_variance"))
        rt_model_add_real(context, model, "residual_variance", quality->residual_variance);
    rt_model_add_real(context, model, "trustworthiness", quality->trustworthiness);
    rt_model_add_real(context, model, "continuity", quality->continuity);
    rt_model_add_real(context, model, "distance_correlation", quality->distance_correlation);
    rt_model_add_integer(context, model, "quality_points", quality->judged);
    rt_model_add_copy(context, model, "pair_distances", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                      rt_shape_2d(quality->pair_count, 2), quality->pairs);
    float *scores = quality->scores
                        ? rt_model_add(context, model, "row_trustworthiness", RT_ENTRY_ARRAY,
                                       RETINO_FLOAT32, rt_shape_1d(rows))
                        : NULL;
    for (int64_t row = 0; scores && row < rows; row++)
        scores[row] = quality->scores[point_of ? point_of[row] : row];
}
