#include "manifold/quality.h"

#include "core/pool.h"
#include "core/random.h"
#include "core/shape.h"

#define NEIGHBOURS 5      /* for trustworthiness, as in scikit-learn */
#define EXACT_POINTS 1000 /* up to here every point is judged */
#define SAMPLE_WORK 4e7   /* in values read */
#define LEAST_SAMPLE 64
#define PAIRS_KEPT 3000

typedef struct judgement {
    rt_pair_sums sums;
    double excess_rank;
} judgement;

typedef struct quality_job {
    const rt_space *space;
    const rt_embedding *embedding;
    const int32_t *sample;
    int k;
    double *given; /* count per worker */
    judgement *judgements;
} quality_job;

double rt_unexplained_share(const rt_pair_sums *sums) {
    double xx = sums->count * sums->xx - sums->x * sums->x;
    double yy = sums->count * sums->yy - sums->y * sums->y;
    double xy = sums->count * sums->xy - sums->x * sums->y;
    if (xx <= 1e-12 * sums->x * sums->x)
        return 0;
    return yy > 0 ? fmax(1 - xy * xy / (xx * yy), 0) : 1;
}

/* Venna and Kaski, 2001: how far beyond k the true ranks of the embedded neighbours lie. */
static void judge_point(void *argument, int64_t index, int worker) {
    const quality_job *job = argument;
    int64_t count = job->space->count, dims = job->embedding->dims;
    int32_t point = job->sample[index];
    const double *points = job->embedding->points;
    double *given = job->given + worker * count;
    judgement verdict = {{0}, 0};
    rt_ranked nearest[NEIGHBOURS];
    rt_shortlist_clear(nearest, NEIGHBOURS);
    given[point] = INFINITY;
    for (int32_t other = 0; other < count; other++) {
        if (other == point)
            continue;
        double gap = sqrt(rt_squared_gap(points + point * dims, points + other * dims, dims));
        given[other] = job->space->distance(job->space, point, other);
        rt_add_pair(&verdict.sums, given[other], gap);
        rt_shortlist_offer(nearest, NEIGHBOURS, (rt_ranked){gap, other});
    }
    for (int i = 0; i < job->k; i++) {
        int64_t rank = 1;
        double bar = given[nearest[i].index];
        for (int64_t other = 0; other < count; other++)
            rank += given[other] < bar;
        verdict.excess_rank += (double)RT_MAX(rank - job->k, 0);
    }
    job->judgements[index] = verdict;
}

static void add_figures(retino_context *context, const quality_job *job, int64_t judged,
                        bool has_scale, retino_model *model) {
    rt_pair_sums total = {0};
    double excess = 0, count = job->space->count, k = job->k;
    for (const judgement *each = job->judgements; each < job->judgements + judged; each++) {
        const rt_pair_sums *sums = &each->sums;
        total = (rt_pair_sums){total.count + sums->count, total.x + sums->x,   total.y + sums->y,
                               total.xx + sums->xx,       total.yy + sums->yy, total.xy + sums->xy};
        excess += each->excess_rank;
    }
    if (has_scale && isnan(retino_model_number(model, "stress")))
        rt_model_add_real(context, model, "stress",
                          fmax(total.xx - 2 * total.xy + total.yy, 0) / total.xx);
    if (isnan(retino_model_number(model, "residual_variance")))
        rt_model_add_real(context, model, "residual_variance", rt_unexplained_share(&total));
    rt_model_add_real(context, model, "trustworthiness",
                      k > 0 ? 1 - 2 * excess / ((double)judged * k * (2 * count - 3 * k - 1)) : 1);
    rt_model_add_integer(context, model, "quality_points", judged);
}

/* For a Shepard plot: the given and the embedded distance of all pairs, or of random ones. */
static void add_pairs(retino_context *context, const rt_space *space, const rt_embedding *embedding,
                      retino_model *model) {
    int64_t all = rt_triangle_size(space->count - 1), count = RT_MIN(all, PAIRS_KEPT),
            dims = embedding->dims;
    double *pairs = rt_model_add(context, model, "pair_distances", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                 rt_shape_2d(count, 2));
    rt_random random = rt_random_stream(0, 2);
    for (int64_t i = 0, a, b; pairs && i < count; i++) {
        rt_triangle_pair(all > count ? (int64_t)(rt_random_bits(&random) % (uint64_t)all) : i, &a,
                         &b);
        pairs[2 * i] = space->distance(space, (int32_t)a + 1, (int32_t)b);
        pairs[2 * i + 1] = sqrt(
            rt_squared_gap(embedding->points + (a + 1) * dims, embedding->points + b * dims, dims));
    }
}

retino_status rt_add_quality(retino_context *context, const rt_space *space,
                             const rt_embedding *embedding, bool has_scale, int64_t distance_cost,
                             retino_model *model) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = space->count;
    int64_t judged =
        RT_MAX((int64_t)(SAMPLE_WORK / count / (double)(distance_cost + 20)), LEAST_SAMPLE);
    judged = count <= EXACT_POINTS ? count : RT_MIN(judged, count);
    int32_t *sample = RT_NEW(context, &arena, int32_t, count);
    quality_job job = {space,
                       embedding,
                       sample,
                       RT_MIN(NEIGHBOURS, (count - 1) / 2),
                       RT_NEW_2D(context, &arena, double, context->threads, count),
                       RT_NEW(context, &arena, judgement, judged)};
    RT_TRY(arena.status);
    rt_random random = rt_random_stream(0, 1);
    rt_random_order(&random, sample, count);
    RT_TRY(rt_parallel_stage(context, "measuring quality", judged, judge_point, &job));
    add_pairs(context, space, embedding, model);
    add_figures(context, &job, judged, has_scale, model);
cleanup:
    rt_arena_free(&arena);
    return status;
}
