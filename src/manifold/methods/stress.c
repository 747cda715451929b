/* Minimises sum w (d - target)^2 / sum w target^2 by majorisation (de Leeuw, 1977). */
#include "core/pool.h"
#include "core/random.h"
#include "core/types.h"
#include "manifold/geodesic.h"
#include "manifold/methods/nonmetric.h"
#include "manifold/methods/ranked_pairs.h"
#include "manifold/methods/stress_inputs.h"
#include "numeric/solvers/cholesky.h"

#include <string.h>

#define MOST_STARTS 40
#define PAIRS_FOR_STARTS 4e5 /* so that from some 600 rows on, one start must do */
#define PATH_NEIGHBOURS 8
#define PATH_LANDMARKS 200
#define ROWS_PER_TASK 16
#define LEAST_WEIGHED_DISTANCE 1e-4 /* of the mean, so that a distance of 0 has a finite weight */

typedef struct majoriser {
    rt_arena arena;
    const rt_kernels *kernels;
    int64_t count;
    int dims;
    double *targets, *weights; /* count x count; no weights when all are 1 */
    double scale;              /* sum w target^2 */
    rt_cholesky laplacian;

    double *points, *next, *pulls; /* count x dims */
    double *by_axis;               /* the points, dims x count */
    double *row_stress;
    rt_nonmetric *nonmetric; /* which then has the targets */
} majoriser;

static void pull_rows(void *argument, int64_t task, int worker) {
    (void)worker;
    const majoriser *self = argument;
    int64_t first = task * ROWS_PER_TASK, count = self->count;
    for (int64_t row = first; row < RT_MIN(first + ROWS_PER_TASK, count); row++)
        self->row_stress[row] = self->kernels->majorise(
            self->by_axis, count, self->dims, row, self->targets + row * count,
            self->weights ? self->weights + row * count : NULL, self->pulls + row * self->dims);
}

static double weight_at(const majoriser *self, int64_t cell) {
    return self->weights ? self->weights[cell] : 1;
}

/* Gives the stress of `points`, and leaves in `pulls` what the next step needs. */
static retino_status evaluate(retino_context *context, majoriser *self, const double *points,
                              double *stress) {
    if (self->nonmetric)
        return rt_pull_to_order(context, self->nonmetric, points, self->pulls, stress);
    rt_copy_strided(points, self->dims, self->count, sizeof(double),
                    self->dims * (int64_t)sizeof(double), sizeof(double), self->by_axis);
    RT_CHECK(rt_parallel(context, rt_ceil_div(self->count, ROWS_PER_TASK), pull_rows, self));
    *stress = 0;
    for (int64_t row = 0; row < self->count; row++)
        *stress += self->row_stress[row] / self->scale;
    return RETINO_OK;
}

static void guttman_transform(majoriser *self) {
    if (self->weights) {
        rt_solve_forward(&self->laplacian, self->pulls, self->dims, self->by_axis);
        rt_solve_backward(&self->laplacian, self->by_axis, self->dims, self->next);
        return;
    }
    for (int64_t i = 0; i < self->count * self->dims; i++)
        self->next[i] = self->pulls[i] / (double)self->count;
}

static retino_status weigh_by_distance(retino_context *context, majoriser *self, int power) {
    int64_t cells = self->count * self->count;
    double mean = 0, least = INFINITY;
    for (int64_t i = 0; i < cells; i++) {
        mean += self->targets[i] / (double)cells;
        least = self->targets[i] > 0 ? fmin(least, self->targets[i]) : least;
    }
    least = fmax(least, LEAST_WEIGHED_DISTANCE * mean);
    double *weights = self->weights ? self->weights : RT_NEW(context, &self->arena, double, cells);
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; i < cells; i++) {
        double distance = fmax(self->targets[i], least);
        weights[i] = weight_at(self, i) / (power == 1 ? distance : distance * distance);
    }
    self->weights = weights;
    return RETINO_OK;
}

/* Adding a constant to every entry fixes the centre, and changes nothing else. */
static retino_status factor_laplacian(retino_context *context, majoriser *self) {
    int64_t count = self->count;
    double *matrix = RT_NEW_2D(context, &self->arena, double, count, count), mean = 0;
    bool *is_reached = RT_NEW(context, &self->arena, bool, count);
    int64_t *queue = RT_NEW(context, &self->arena, int64_t, count), reached = 1;
    RT_CHECK(self->arena.status);
    is_reached[0] = true;
    for (int64_t head = 0; head < reached; head++) {
        for (int64_t a = queue[head], b = 0; b < count; b++) {
            double weight = a == b ? 0 : self->weights[a * count + b];
            matrix[a * count + b] -= weight;
            matrix[a * count + a] += weight;
            mean += weight / (double)(count * count);
            if (weight > 0 && !is_reached[b]) {
                is_reached[b] = true;
                queue[reached++] = b;
            }
        }
    }
    if (reached < count)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "no chain of pairs with a weight joins points 0 and %td (from 0)",
                       (bool *)memchr(is_reached, 0, (size_t)count) - is_reached);
    for (int64_t i = 0; i < count * count; i++)
        matrix[i] += mean;
    return rt_factor_dense(context, matrix, (int)count, &self->laplacian);
}

static retino_status measure_targets(retino_context *context, const rt_embed_job *job,
                                     majoriser *self) {
    int64_t count = self->count, kind = job->options.stress;
    self->targets = RT_NEW_2D(context, &self->arena, double, count, count);
    self->row_stress = RT_NEW(context, &self->arena, double, count);
    RT_CHECK(self->arena.status);
    RT_CHECK(rt_choose_kernels(context, &self->kernels));
    RT_CHECK(rt_all_distances(context, job->space, (rt_lengths){.doubles = self->targets}));
    if (kind == RETINO_STRESS_SAMMON || kind == RETINO_STRESS_RELATIVE)
        RT_CHECK(weigh_by_distance(context, self, kind == RETINO_STRESS_SAMMON ? 1 : 2));
    for (int64_t i = 0; i < count * count; i++)
        self->scale += weight_at(self, i) * self->targets[i] * self->targets[i];
    return RETINO_OK;
}

static retino_status prepare(retino_context *context, const rt_embed_job *job, majoriser *self) {
    int64_t count = self->count;
    self->next = RT_NEW_2D(context, &self->arena, double, count, self->dims);
    self->pulls = RT_NEW_2D(context, &self->arena, double, count, self->dims);
    self->by_axis = RT_NEW_2D(context, &self->arena, double, count, self->dims);
    RT_CHECK(self->arena.status);
    if (job->options.stress == RETINO_STRESS_NONMETRIC)
        RT_CHECK(rt_start_nonmetric(context, &self->arena, job, self->pulls, &self->scale,
                                    &self->nonmetric));
    else
        RT_CHECK(measure_targets(context, job, self));
    if (!(self->scale > 0))
        return RT_FAIL(context, RETINO_BAD_INPUT, "every distance that has a weight is 0");
    return self->weights ? factor_laplacian(context, self) : RETINO_OK;
}

static void take_step(majoriser *self) {
    memcpy(self->points, self->next, sizeof(double) * (size_t)(self->count * self->dims));
}

static retino_status choose_start(retino_context *context, rt_embed_job *job) {
    int32_t count = job->space->count;
    int dims = (int)job->options.dims;
    if (!job->start)
        RT_CHECK(rt_mds_method.run(context, job));
    const double *start = job->start ? job->start : job->embedding.points;
    RT_CHECK(rt_new_embedding(context, job->arena, count, dims, 0, &job->embedding));
    double *points = job->embedding.points, spread = 0;
    for (int64_t i = 0; i < (int64_t)count * dims; i++) {
        points[i] = start[i];
        spread += fabs(points[i] - points[i % dims]);
    }
    return spread > 0 ? RETINO_OK
                      : RT_FAIL(context, RETINO_BAD_INPUT, "the starting points all coincide");
}

typedef struct outcome {
    double stress;
    rt_account account;
} outcome;

static retino_status descend(retino_context *context, const retino_embed_options *options,
                             majoriser *self, int64_t steps, outcome *result) {
    double stress, next_stress;
    bool has_converged = false;
    RT_CHECK(evaluate(context, self, self->points, &stress));
    while (steps < options->iterations && !has_converged) {
        RT_CHECK(rt_progress(context, "lowering stress", -1));
        guttman_transform(self);
        RT_CHECK(evaluate(context, self, self->next, &next_stress));
        /* The gain is measured against the sum of squared embedded distances, as scikit-learn's. */
        has_converged = stress - next_stress <= options->tolerance * (1 - next_stress);
        /* Only rounding can raise the stress; such a step is not taken. */
        if (next_stress <= stress) {
            take_step(self);
            stress = next_stress;
            steps++;
        } else {
            has_converged = true;
        }
    }
    *result = (outcome){stress, {.iterations = steps, .hit_limit = !has_converged}};
    return RETINO_OK;
}

static int64_t count_starts(const retino_embed_options *options, const majoriser *self) {
    if (options->starts > 0)
        return options->starts;
    if (!self->nonmetric || options->start || options->init || options->iterations == 0)
        return 1;
    int64_t affordable = (int64_t)(PAIRS_FOR_STARTS / (double)rt_triangle_size(self->count));
    return RT_MAX(RT_MIN(MOST_STARTS, affordable), 1 + rt_has_free_ties(self->nonmetric));
}

/* Distances that cannot grow beyond a ceiling bend a long gradient into a horseshoe. Paths through
 * near points do not (Williamson, 1978). */
static retino_status start_from_paths(retino_context *context, const rt_embed_job *job,
                                      double *points) {
    retino_status status;
    rt_arena arena = {0};
    rt_neighbourhood near = {0};
    rt_geodesic_embedding paths;
    retino_embed_options options = {.neighbors = PATH_NEIGHBOURS};
    int dims = job->embedding.dims;
    RT_TRY(rt_find_neighbourhood(context, &arena, job->space, &options, &near));
    RT_TRY(rt_isomap(context, &arena, &arena, &near.graph, dims, PATH_LANDMARKS + dims, 0, &paths));
    memcpy(points, paths.embedding.points,
           sizeof *points * (size_t)job->space->count * (size_t)dims);
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* After the one from paths, every other start is random, and the rest shake the best so far. */
static retino_status try_more_starts(retino_context *context, const rt_embed_job *job,
                                     majoriser *self, outcome *best) {
    int64_t size = self->count * self->dims;
    double *kept = self->points;
    self->points = RT_NEW(context, &self->arena, double, size);
    RT_CHECK(self->arena.status);
    rt_random random = rt_random_stream((uint64_t)job->options.seed, 8);
    for (int64_t start = 1; start < count_starts(&job->options, self); start++) {
        double squares = 0;
        outcome own;
        for (int64_t i = 0; i < size; i++)
            squares += kept[i] * kept[i] / (double)size;
        for (int64_t i = 0; i < size; i++)
            self->points[i] =
                (start % 2 ? kept[i] : 0) + sqrt(squares) * rt_random_between(&random, -1, 1);
        if (start == 1)
            RT_CHECK(start_from_paths(context, job, self->points));
        RT_CHECK(descend(context, &job->options, self, 0, &own));
        if (own.stress < best->stress - job->options.tolerance) {
            memcpy(kept, self->points, sizeof *kept * (size_t)size);
            *best = own;
        }
    }
    self->points = kept;
    return RETINO_OK;
}

static retino_status run_stress(retino_context *context, rt_embed_job *job) {
    job->has_no_unit = job->options.normalize;
    if (job->options.stress == RETINO_STRESS_NONMETRIC && job->space->count > RT_MOST_RANKED_POINTS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "non-metric stress takes at most %d %s, not %d",
                       RT_MOST_RANKED_POINTS, job->space->noun, job->space->count);
    if (job->rows)
        RT_CHECK(rt_read_stress_inputs(context, job));
    RT_CHECK(choose_start(context, job));
    retino_status status;
    majoriser self = {.count = job->space->count,
                      .dims = job->embedding.dims,
                      .weights = job->weights,
                      .points = job->embedding.points};
    int64_t steps = 0;
    outcome best;
    RT_TRY(prepare(context, job, &self));
    /* A first step towards the given distances leads away from poor orders (de Leeuw and Mair,
     * 2009). */
    if (self.nonmetric && job->options.iterations > 0) {
        guttman_transform(&self);
        take_step(&self);
        steps++;
    }
    RT_TRY(descend(context, &job->options, &self, steps, &best));
    RT_TRY(try_more_starts(context, job, &self, &best));
    double stress = best.stress;
    if (self.nonmetric)
        rt_model_add_real(context, job->model, "kruskal_stress", sqrt(stress));
    if (self.nonmetric)
        rt_warn_of_collapse(context, self.nonmetric, self.points);
    double unit = job->has_no_unit ? 1 : job->unit;
    rt_model_add_real(context, job->model, "stress", stress);
    rt_model_add_real(context, job->model, "raw_stress", stress * self.scale / 2 * unit * unit);
    job->account = best.account;
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

/* Weights, whether given or implied by the kind of stress, bring further matrices over the pairs.
 */
static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)k;
    bool is_nonmetric = options->stress == RETINO_STRESS_NONMETRIC;
    return (options->weights || (options->stress && !is_nonmetric) ? 44
            : is_nonmetric                                         ? 18
                                                                   : 12) *
           count;
}

static int64_t chosen_variant(const retino_embed_options *options) {
    return options->stress;
}

const char *const rt_stress_names[] = {"metric", "sammon", "relative", "nonmetric", NULL};

/* Non-metric scaling has no target distances for a new row. */
static const rt_placement placements[] = {[RETINO_STRESS_METRIC] = RT_PLACE_BY_STRESS,
                                          [RETINO_STRESS_SAMMON] = RT_PLACE_BY_STRESS,
                                          [RETINO_STRESS_RELATIVE] = RT_PLACE_BY_STRESS,
                                          [RETINO_STRESS_NONMETRIC] = RT_PLACE_BY_NEIGHBOURS};

const rt_method rt_stress_method = {.run = run_stress,
                                    .bytes_per_point = bytes_per_point,
                                    .most_rows = RT_MOST_RANKED_POINTS,
                                    .takes = RT_TAKES_STRESS | RT_TAKES_START | RT_TAKES_WEIGHTS,
                                    .variants = {rt_stress_names, chosen_variant, placements},
                                    .placement = RT_PLACE_BY_STRESS,
                                    .iterates = true,
                                    .needs_values = true};
