/* Minimises sum w (d - target)^2 / sum w target^2 by majorisation (de Leeuw, 1977). */
#include "core/pool.h"
#include "core/types.h"
#include "manifold/methods/stress_inputs.h"
#include "numeric/cholesky.h"
#include "numeric/isotonic.h"

#include <string.h>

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

    /* Non-metric stress: the pairs in the order of their given distances. */
    int64_t pair_count;
    rt_keyed *pairs;
    rt_pool_of_values *pools;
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

/* The targets become the distances, made to rise with the given ones; ties stay tied. */
static void fit_disparities(majoriser *self, const double *points) {
    int64_t pools = 0, count = self->count, dims = self->dims;
    rt_pool_of_values run = {0};
    for (int64_t i = 0; i < self->pair_count; i++) {
        int64_t cell = self->pairs[i].index;
        double weight = weight_at(self, cell);
        run.sum += weight * sqrt(rt_squared_gap(points + cell / count * dims,
                                                points + cell % count * dims, dims));
        run.weight += weight;
        run.end = i + 1;
        if (run.end == self->pair_count || self->pairs[i + 1].key != self->pairs[i].key) {
            rt_isotonic_push(self->pools, &pools, run);
            run = (rt_pool_of_values){0};
        }
    }
    double squares = 0;
    for (int64_t pool = 0; pool < pools; pool++)
        squares += 2 * self->pools[pool].sum * self->pools[pool].sum / self->pools[pool].weight;
    for (int64_t pool = 0, i = 0; pool < pools; pool++) {
        double target =
            self->pools[pool].sum / self->pools[pool].weight * sqrt(self->scale / squares);
        for (; i < self->pools[pool].end; i++) {
            int64_t cell = self->pairs[i].index;
            self->targets[cell] = self->targets[cell % count * count + cell / count] = target;
        }
    }
}

/* Gives the stress of `points`, and leaves in `pulls` what the next step needs. */
static retino_status evaluate(retino_context *context, majoriser *self, const double *points,
                              double *stress) {
    if (self->pairs)
        fit_disparities(self, points);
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

static retino_status order_pairs(retino_context *context, majoriser *self) {
    self->pairs = RT_NEW(context, &self->arena, rt_keyed, rt_triangle_size(self->count));
    self->pools = RT_NEW(context, &self->arena, rt_pool_of_values, rt_triangle_size(self->count));
    RT_CHECK(self->arena.status);
    for (int64_t a = 0; a < self->count; a++) {
        for (int64_t cell = a * self->count; cell < a * self->count + a; cell++) {
            /* The bits of doubles that are not negative sort as they do. */
            rt_keyed *pair = &self->pairs[self->pair_count];
            memcpy(&pair->key, &self->targets[cell], sizeof pair->key);
            pair->index = cell;
            self->pair_count += weight_at(self, cell) > 0;
        }
    }
    rt_sort_keyed(self->pairs, self->pair_count);
    return RETINO_OK;
}

static retino_status prepare(retino_context *context, const rt_embed_job *job, majoriser *self) {
    int64_t count = self->count, kind = job->options.stress;
    self->targets = RT_NEW_2D(context, &self->arena, double, count, count);
    self->next = RT_NEW_2D(context, &self->arena, double, count, self->dims);
    self->pulls = RT_NEW_2D(context, &self->arena, double, count, self->dims);
    self->by_axis = RT_NEW_2D(context, &self->arena, double, count, self->dims);
    self->row_stress = RT_NEW(context, &self->arena, double, count);
    RT_CHECK(self->arena.status);
    RT_CHECK(rt_choose_kernels(context, &self->kernels));
    RT_CHECK(rt_all_distances(context, job->space, self->targets, NULL));
    if (kind == RETINO_STRESS_SAMMON || kind == RETINO_STRESS_RELATIVE)
        RT_CHECK(weigh_by_distance(context, self, kind == RETINO_STRESS_SAMMON ? 1 : 2));
    for (int64_t i = 0; i < count * count; i++)
        self->scale += weight_at(self, i) * self->targets[i] * self->targets[i];
    if (!(self->scale > 0))
        return RT_FAIL(context, RETINO_BAD_INPUT, "every distance that has a weight is 0");
    if (self->weights)
        RT_CHECK(factor_laplacian(context, self));
    return kind == RETINO_STRESS_NONMETRIC ? order_pairs(context, self) : RETINO_OK;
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

static retino_status run_stress(retino_context *context, rt_embed_job *job) {
    if (job->rows)
        RT_CHECK(rt_read_stress_inputs(context, job));
    RT_CHECK(choose_start(context, job));
    retino_status status;
    majoriser self = {.count = job->space->count,
                      .dims = job->embedding.dims,
                      .weights = job->weights,
                      .points = job->embedding.points};
    double stress, next_stress;
    int64_t steps = 0;
    bool has_converged = false;
    RT_TRY(prepare(context, job, &self));
    RT_TRY(evaluate(context, &self, self.points, &stress));
    while (steps < job->options.iterations && !has_converged) {
        RT_TRY(rt_progress(context, "lowering stress", -1));
        guttman_transform(&self);
        RT_TRY(evaluate(context, &self, self.next, &next_stress));
        /* The gain is measured against the sum of squared embedded distances, as scikit-learn's. */
        has_converged = stress - next_stress <= job->options.tolerance * (1 - next_stress);
        /* Only rounding can raise the stress; such a step is not taken. */
        if (next_stress <= stress) {
            memcpy(self.points, self.next, sizeof(double) * (size_t)(self.count * self.dims));
            stress = next_stress;
            steps++;
        } else {
            has_converged = true;
        }
    }
    rt_model_add_real(context, job->model, "stress", stress);
    rt_model_add_real(context, job->model, "raw_stress",
                      stress * self.scale / 2 * job->unit * job->unit);
    job->account = (rt_account){.iterations = steps, .hit_limit = !has_converged};
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

/* Weights, whether given or implied by the kind of stress, bring further matrices over the pairs.
 */
static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)k;
    return (options->stress || options->weights ? 44 : 12) * count;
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
                                    .takes = RT_TAKES_STRESS | RT_TAKES_START | RT_TAKES_WEIGHTS,
                                    .variants = {rt_stress_names, chosen_variant, placements},
                                    .placement = RT_PLACE_BY_STRESS,
                                    .iterates = true};
