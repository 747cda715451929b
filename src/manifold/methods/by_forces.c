#include "manifold/methods/by_forces.h"

#include "core/pool.h"
#include "core/random.h"
#include "manifold/methods/stress_inputs.h"

#define BAND 128
#define MOST_TRIES 64
#define LANDMARKS 96
#define JITTER 1e-3 /* of the spread; it parts twins, and opens axes that the start leaves flat */

typedef struct tier {
    const rt_force_setting *setting;
    const rt_neighbourhood *near;
    int32_t count;
    rt_edge *edges;
    float *widths;
} tier;

/* Sets the ties, and returns by how much the logarithm of their size is too large, with its slope.
 */
static double try_rate(const tier *self, const float *gaps, int32_t count, double rate,
                       rt_edge *ties, double *slope) {
    double sum = 0, mean = 0, squares = 0;
    for (int32_t i = 0; i < count; i++) {
        double exponent = RT_MIN(rate * gaps[i], 60.0);
        sum += ties[i].weight = expf((float)-exponent);
        mean += ties[i].weight * exponent;
        squares += ties[i].weight * exponent * exponent;
    }
    mean /= sum;
    double perplexity = self->setting->perplexity;
    *slope = perplexity > 0 ? squares / sum - mean * mean : mean;
    for (int32_t i = 0; perplexity > 0 && i < count; i++)
        ties[i].weight = (float)(ties[i].weight / sum);
    return perplexity > 0 ? log(sum / perplexity) + mean : log(sum / log2(count + 1));
}

/* Newton's method on the rate's logarithm, kept within what the signs so far allow. */
static void tie_point(const tier *self, int32_t point, float *gaps) {
    const rt_ranked *list = self->near->lists + (int64_t)point * self->near->k;
    rt_edge *ties = self->edges + (int64_t)point * self->near->k;
    bool is_squared = self->setting->perplexity > 0;
    int32_t count = 0;
    double mean = 1e-30, slope;
    for (int32_t i = 0; i < self->near->k; i++) {
        float own = (float)list[i].cost, first = (float)list[0].cost;
        ties[i] = (rt_edge){point, isinf(own) ? point : list[i].index, 0};
        if (!isinf(own))
            mean += (gaps[count++] = (own - first) * (is_squared ? own + first : 1)) /
                    (double)self->near->k;
    }
    double level = log(2 / mean), low = level - 30, high = level + 30;
    for (int attempt = 0; count > 0 && attempt < MOST_TRIES; attempt++) {
        double excess = try_rate(self, gaps, count, exp(level), ties, &slope);
        if (fabs(excess) < 1e-4 || high - low < 1e-3)
            break;
        *(excess > 0 ? &low : &high) = level;
        level += fmax(-2, fmin(excess / fmax(slope, 1e-9), 2));
        level = level > low && level < high ? level : (low + high) / 2;
    }
    self->widths[point] = (float)exp(-level / (is_squared ? 2 : 1));
}

typedef struct tie_job {
    tier tier;
    float *gaps; /* per worker */
} tie_job;

static void tie_band(void *argument, int64_t band, int worker) {
    const tie_job *job = argument;
    for (int64_t point = band * BAND; point < RT_MIN((band + 1) * BAND, job->tier.count); point++)
        tie_point(&job->tier, (int32_t)point,
                  job->gaps + (int64_t)worker * (job->tier.near->k + 16));
}

/* The long lists are freed before the graph is built, as the two would be most of the memory. */
static retino_status tie_neighbours(retino_context *context, rt_arena *arena, rt_embed_job *job,
                                    const rt_force_setting *setting, rt_graph *graph,
                                    double *mean_width) {
    retino_status status;
    rt_arena lists = {0}, scratch = {0};
    rt_neighbourhood near = {0};
    int32_t count = job->space->count;
    RT_TRY(rt_list_nearest(context, &lists, job->space, setting->neighbours, &near));
    tie_job ties = {{setting, &near, count, RT_NEW_2D(context, &scratch, rt_edge, count, near.k),
                     RT_NEW(context, &scratch, float, count)},
                    RT_NEW_2D(context, &scratch, float, context->threads, near.k + 16)};
    int64_t kept = job->near.k = RT_MIN(near.k, RT_FORCE_NEIGHBOURS);
    job->near.lists = RT_NEW_2D(context, job->arena, rt_ranked, count, kept);
    RT_TRY(scratch.status);
    RT_TRY(job->arena->status);
    RT_TRY(rt_parallel_stage(context, "affinities", rt_ceil_div(count, BAND), tie_band, &ties));
    *mean_width = 0;
    for (int64_t point = 0; point < count; point++) {
        memcpy(job->near.lists + point * kept, near.lists + point * near.k,
               sizeof(rt_ranked) * (size_t)kept);
        *mean_width += ties.tier.widths[point] * job->unit / count;
    }
    rt_arena_free(&lists);
    status = rt_graph_build(context, arena, count, ties.tier.edges, (int64_t)count * near.k,
                            setting->joining, graph);
cleanup:
    rt_arena_free(&lists);
    rt_arena_free(&scratch);
    return status;
}

typedef struct starter {
    const rt_space *space;
    const int32_t *landmarks;
    rt_embedding scaling;
    double *points;
} starter;

static void start_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const starter *self = argument;
    for (int64_t point = band * BAND; point < RT_MIN((band + 1) * BAND, self->space->count);
         point++)
        for (int32_t i = 0; i < self->scaling.anchors; i++)
            rt_add_anchor_pull(
                &self->scaling, i,
                self->space->distance(self->space, (int32_t)point, self->landmarks[i]),
                self->points + point * self->scaling.dims);
}

/* Classical scaling from landmarks serves every metric, and is near the principal components. */
static retino_status scale_classically(retino_context *context, rt_arena *arena,
                                       const rt_embed_job *job, rt_random *random) {
    const rt_space *space = job->space;
    int dims = job->embedding.dims;
    int32_t count = RT_MIN(RT_MAX(LANDMARKS, 2 * dims), space->count);
    int32_t *order = RT_NEW(context, arena, int32_t, space->count);
    float *among = RT_NEW_2D(context, arena, float, count, count);
    RT_CHECK(arena->status);
    rt_random_order(random, order, space->count);
    for (int32_t i = 0; i < count * count; i++)
        among[i] = (float)space->distance(space, order[i / count], order[i % count]);
    starter self = {space, order, .points = job->embedding.points};
    RT_CHECK(rt_classical_scaling(context, arena, (rt_lengths){among}, count, dims, &self.scaling));
    return rt_parallel(context, rt_ceil_div(space->count, BAND), start_band, &self);
}

static void set_spread(double *points, int64_t count, int64_t dims, double spread) {
    double squares = 0;
    rt_centre_points(points, count, dims, NULL);
    for (int64_t point = 0; point < count; point++)
        squares += points[point * dims] * points[point * dims] / (double)count;
    for (int64_t i = 0; i < count * dims; i++)
        points[i] *= squares > 0 ? spread / sqrt(squares) : 0;
}

static retino_status choose_start(retino_context *context, rt_arena *arena, rt_embed_job *job,
                                  double spread) {
    int64_t count = job->space->count, dims = job->embedding.dims;
    double *points = job->embedding.points, *given;
    if (job->options.start) {
        RT_CHECK(rt_read_start(context, job, 1, &given));
        for (int64_t i = 0; i < count * dims; i++)
            points[i] = fmax(-1e9, fmin(given[i], 1e9));
        return RETINO_OK;
    }
    rt_random random = rt_random_stream((uint64_t)job->options.seed, 0);
    bool is_random = job->options.init == RETINO_INIT_RANDOM || job->rows->points->known.start;
    if (!is_random)
        RT_CHECK(scale_classically(context, arena, job, &random));
    set_spread(points, count, dims, 1);
    for (int64_t i = 0; i < count * dims; i++)
        points[i] += JITTER * rt_random_between(&random, -1, 1);
    set_spread(points, count, dims, spread);
    return RETINO_OK;
}

retino_status rt_begin_forces(retino_context *context, rt_arena *arena, rt_embed_job *job,
                              const rt_force_setting *setting, rt_field *field,
                              double *mean_width) {
    retino_status status;
    rt_arena scratch = {0};
    rt_graph graph;
    int dims = (int)job->options.dims;
    RT_TRY(rt_new_embedding(context, job->arena, job->space->count, dims, 0, &job->embedding));
    RT_TRY(choose_start(context, &scratch, job, setting->spread));
    RT_TRY(tie_neighbours(context, &scratch, job, setting, &graph, mean_width));
    status = rt_new_field(context, arena, &graph, job->embedding.points, dims, setting->a,
                          setting->b, field);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
