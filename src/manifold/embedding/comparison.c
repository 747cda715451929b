#include "manifold/embedding/comparison.h"

#include "core/random.h"
#include "core/shape.h"
#include "manifold/methods/methods.h"
#include "manifold/point_search.h"
#include "manifold/quality.h"

#include <string.h>

#define MOST_ROWS 4000
#define MOST_TRIALS 32
#define SHAPE_WEIGHT                                                                               \
    0.1 /* the global shape varies some five times as much as the other figures                    \
         */

static const int64_t neighbour_counts[] = {5, 10, 20, RT_MOST_TRIED_NEIGHBOURS};

typedef struct trial {
    int64_t method, neighbours;
    rt_quality quality;
} trial;

typedef struct comparison {
    rt_arena arena;
    rt_points points;
    int32_t *rows;
    rt_space own;
    rt_neighbourhood near;
    int count;
    trial trials[MOST_TRIALS];
    float *places; /* trials x points x 2 */
} comparison;

static double distance(const rt_space *space, int32_t a, int32_t b) {
    const comparison *self = space->self;
    return self->own.distance(&self->own, a, b);
}

static retino_status nearest(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists) {
    const comparison *self = space->self;
    if (k > self->near.k)
        return self->own.nearest(context, &self->own, k, lists);
    for (int64_t point = 0; point < space->count; point++)
        memcpy(lists + point * k, self->near.lists + point * self->near.k,
               sizeof *lists * (size_t)k);
    return RETINO_OK;
}

/* One row of each set of equal ones. */
static retino_status draw_sample(retino_context *context, const rt_points *points, uint64_t seed,
                                 comparison *self) {
    int32_t *first_of = RT_NEW(context, &self->arena, int32_t, points->count), left, count = 0;
    self->rows = RT_NEW(context, &self->arena, int32_t, MOST_ROWS);
    RT_CHECK(self->arena.status);
    RT_CHECK(rt_find_duplicates(context, points, first_of, &left));
    rt_random random = rt_random_stream(seed, 7);
    for (int32_t row = 0; row < points->count; row++)
        if (first_of[row] == row && rt_random_below(&random, left--) < MOST_ROWS - count)
            self->rows[count++] = row;
    RT_CHECK(rt_choose_points(context, &self->arena, points, self->rows, count, &self->points));
    self->points.recall = NULL;
    self->own = rt_point_space(&self->points);
    self->places = RT_NEW_2D(context, &self->arena, float, MOST_TRIALS, 2 * (int64_t)count);
    return rt_list_nearest(context, &self->arena, &self->own, 3 * RT_MOST_TRIED_NEIGHBOURS + 1,
                           &self->near);
}

static void set_trial(retino_embed_options *options, int64_t method, int64_t neighbours) {
    options->method = method;
    options->neighbors = neighbours;
    if (rt_find_method(method, false)->takes & RT_TAKES_PERPLEXITY)
        options->perplexity = (double)neighbours;
}

/* A trial that finds no answer is left out. */
static retino_status run_trial(retino_context *context, const rt_embed_job *whole, int64_t method,
                               int64_t neighbours, comparison *self) {
    retino_status status;
    rt_arena arena = {0};
    int64_t count = self->points.count, dims = whole->options.dims;
    rt_points points;
    rt_space space = {self->points.count, "rows", self, distance, nearest};
    rt_job_rows rows = {&points};
    rt_embed_job job = {&space,           &rows, whole->options, &arena, rt_model_new(context),
                        self->points.unit};
    set_trial(&job.options, method, neighbours);
    RT_TRY(job.model ? RETINO_OK : RETINO_NO_MEMORY);
    /* Principal components move the values of this copy. */
    RT_TRY(rt_choose_points(context, &arena, &self->points, NULL, self->points.count, &points));
    status = rt_run_embedding(context, &job);
    if (status != RETINO_OK) {
        status = status == RETINO_BAD_INPUT || status == RETINO_NOT_CONVERGED ? RETINO_OK : status;
        goto cleanup;
    }
    trial *own = &self->trials[self->count];
    *own = (trial){method, neighbours};
    RT_TRY(rt_judge_embedding(context, &arena,
                              &(rt_judged_embedding){&self->points, job.embedding.points, (int)dims,
                                                     self->near.lists, self->near.k},
                              &own->quality));
    float *places = self->places + 2 * count * self->count++;
    for (int64_t i = 0; i < 2 * count; i++)
        places[i] = i % 2 < dims ? (float)job.embedding.points[i / 2 * dims + i % 2] : 0;
cleanup:
    retino_model_free(job.model);
    rt_arena_free(&arena);
    return status;
}

static retino_status run_trials(retino_context *context, const rt_embed_job *job,
                                comparison *self) {
    /* The methods with a trial for each count come first, so that a figure has a line for each. */
    for (int counts = RT_COUNT_OF(neighbour_counts); counts > 0; counts = counts > 1) {
        for (int64_t method = 0; rt_embed_method_names[method]; method++) {
            const rt_method *own = rt_find_method(method, false);
            bool is_tried =
                job->options.compare ? own->most_rows == 0 : method == job->options.method;
            for (int i = 0; is_tried && own->has_neighbour_count == (counts > 1) && i < counts; i++)
                if (i == 0 || neighbour_counts[i] < self->points.count)
                    RT_CHECK(run_trial(context, job, method, neighbour_counts[i], self));
        }
    }
    return self->count > 0
               ? RETINO_OK
               : RT_FAIL(context, RETINO_BAD_INPUT,
                         "no number of neighbours gives an embedding of so few different rows");
}

static double merit(const trial *own) {
    return own->quality.trustworthiness + own->quality.continuity +
           SHAPE_WEIGHT * own->quality.distance_correlation;
}

static void add_trials(retino_context *context, const comparison *self, retino_model *model) {
    double *table = rt_model_add(context, model, "trials", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                 rt_shape_2d(self->count, RETINO_TRIAL_FIGURES));
    for (const trial *own = self->trials; table && own < self->trials + self->count; own++) {
        const double row[RETINO_TRIAL_FIGURES] = {
            (double)own->method,
            rt_find_method(own->method, false)->has_neighbour_count ? (double)own->neighbours : 0,
            own->quality.trustworthiness, own->quality.continuity,
            own->quality.distance_correlation};
        memcpy(table + (own - self->trials) * RETINO_TRIAL_FIGURES, row, sizeof row);
    }
    rt_model_add_copy(context, model, "trial_rows", RT_ENTRY_ARRAY, RETINO_INT32,
                      rt_shape_1d(self->points.count), self->rows);
    rt_model_add_copy(context, model, "trial_points", RT_ENTRY_ARRAY, RETINO_FLOAT32,
                      (retino_shape){3, {self->count, self->points.count, 2}}, self->places);
}

retino_status rt_choose_by_trials(retino_context *context, const rt_points *points,
                                  rt_embed_job *job) {
    if (!rt_has_values(points) || points->are_affinities)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "trials are judged by all the distances, which a sparse graph lacks");
    retino_status status;
    comparison self = {0};
    /* What a trial would note is not true of the result. */
    retino_note_callback on_note = context->note;
    context->note = NULL;
    RT_TRY(draw_sample(context, points, (uint64_t)job->options.seed, &self));
    RT_TRY(run_trials(context, job, &self));
    const trial *best = self.trials;
    for (const trial *own = self.trials; own < self.trials + self.count; own++)
        best = merit(own) > merit(best) ? own : best;
    set_trial(&job->options, best->method, best->neighbours);
    add_trials(context, &self, job->model);
cleanup:
    context->note = on_note;
    rt_arena_free(&self.arena);
    return status;
}
