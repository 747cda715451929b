/* Maximum variance unfolding (Weinberger and Saul, 2004): spread the points as far as the lengths
 * of the graph's edges allow.
 *
 * The semidefinite program is solved through a factor of low rank (Burer and Monteiro, 2003), by an
 * augmented Lagrangian. A solution that leaves some of its rank unused is the program's optimum, so
 * the rank is raised until it does. */
#include "core/random.h"
#include "manifold/geodesic.h"
#include "manifold/methods/method.h"
#include "manifold/pca.h"
#include "numeric/solvers/cholesky.h"

#include <lbfgs.h>

#include <string.h>

#define MOST_ROWS 50000
#define EXTRA_RANK 4
#define MOST_EXTRA_RANK 28
#define UNUSED_AXIS 1e-5 /* of the variance */
#define START_LANDMARKS 100
#define ROUND_STEPS 100
#define FIRST_PENALTY 20
#define PENALTY_GROWTH 1.5
#define VIOLATION 1e-4 /* of the mean edge */
#define SETTLED 2e-5   /* change of the objective in a round */

typedef struct unfolding {
    retino_context *context;
    retino_status status;
    rt_arena arena;
    int64_t count, edge_count;
    int rank;
    bool are_equal;
    rt_edge *edges;
    double mean_length, pull; /* the pull on the variance, against the edges */
    double *multipliers, penalty;
    rt_cholesky laplacian;
    double *points, *gradient; /* count x rank */
} unfolding;

/* The excess of the squared length, scaled so that it is about the excess length in mean edges. */
static double edge_scale(const unfolding *self, const rt_edge *edge) {
    return 0.5 / (self->mean_length * fmax(edge->weight, 0.1 * self->mean_length));
}

static double squared_length(const unfolding *self, const rt_edge *edge) {
    return rt_squared_gap(self->points + (int64_t)edge->from * self->rank,
                          self->points + (int64_t)edge->to * self->rank, self->rank);
}

static double tension(const unfolding *self, int64_t index) {
    const rt_edge *edge = &self->edges[index];
    double excess =
        (squared_length(self, edge) - (double)edge->weight * edge->weight) * edge_scale(self, edge);
    double force = self->multipliers[index] + self->penalty * excess;
    return self->are_equal || force > 0 ? force : 0;
}

static double total_variance(const unfolding *self) {
    double sum = 0;
    for (int64_t i = 0; i < self->count * self->rank; i++)
        sum += self->points[i] * self->points[i];
    return sum;
}

/* The variables are the points seen through the Cholesky factor of the graph's Laplacian, in which
 * a move of the whole sheet is as easy as that of one point. */
static void set_points(unfolding *self, const double *variables) {
    memcpy(self->gradient, variables, sizeof(double) * (size_t)(self->count * self->rank));
    rt_solve_backward(&self->laplacian, self->gradient, self->rank, self->points);
    rt_centre_points(self->points, self->count, self->rank, NULL);
}

static double lagrangian(void *argument, const double *variables, double *gradient, int size,
                         double step) {
    (void)step;
    unfolding *self = argument;
    int64_t rank = self->rank;
    set_points(self, variables);
    double value = -self->pull * total_variance(self);
    for (int i = 0; i < size; i++)
        self->gradient[i] = -2 * self->pull * self->points[i];
    for (int64_t i = 0; i < self->edge_count; i++) {
        double force = tension(self, i);
        if (force == 0)
            continue;
        value += force * force / (2 * self->penalty);
        force *= 2 * edge_scale(self, &self->edges[i]);
        int64_t from = self->edges[i].from * rank, to = self->edges[i].to * rank;
        for (int64_t axis = 0; axis < rank; axis++) {
            double push = force * (self->points[from + axis] - self->points[to + axis]);
            self->gradient[from + axis] += push;
            self->gradient[to + axis] -= push;
        }
    }
    rt_solve_forward(&self->laplacian, self->gradient, self->rank, gradient);
    return value;
}

static int check_in(void *argument, const double *variables, const double *gradient, double value,
                    double length, double slope, double step, int size, int iteration, int trials) {
    (void)variables, (void)gradient, (void)value, (void)length, (void)slope, (void)step, (void)size;
    (void)iteration, (void)trials;
    unfolding *self = argument;
    self->status = rt_progress(self->context, "unfolding", -1);
    return self->status != RETINO_OK;
}

static retino_status prepare(retino_context *context, const rt_graph *graph, unfolding *self) {
    int64_t entries = graph->start[self->count] + self->count;
    rt_csr matrix = {graph->vertices, RT_NEW(context, &self->arena, int, self->count + 1),
                     RT_NEW(context, &self->arena, int, entries),
                     RT_NEW(context, &self->arena, double, entries)};
    self->edges = RT_NEW(context, &self->arena, rt_edge, entries / 2);
    self->multipliers = RT_NEW(context, &self->arena, double, entries / 2);
    RT_CHECK(self->arena.status);
    for (int32_t vertex = 0, next = 0; vertex < self->count; matrix.start[++vertex] = next) {
        /* Tying one vertex down makes the Laplacian invertible. */
        matrix.index[next] = vertex;
        matrix.value[next++] = (double)(graph->start[vertex + 1] - graph->start[vertex] + !vertex);
        RT_EACH_LINK (link, graph, vertex) {
            matrix.index[next] = link->to;
            matrix.value[next++] = -1;
            self->mean_length += link->weight / (double)graph->start[self->count];
            if (link->to < vertex)
                self->edges[self->edge_count++] = (rt_edge){vertex, link->to, link->weight};
        }
    }
    if (!(self->mean_length > 0))
        return RT_FAIL(context, RETINO_BAD_INPUT, "MVU needs at least two points that differ");
    return rt_factor_sparse(context, &self->arena, &matrix, &self->laplacian);
}

/* Gives the variables for `points`, widened to the rank by small random axes: F^-1 L points. */
static retino_status widen(retino_context *context, unfolding *self, const double *points, int dims,
                           rt_random *random, double **variables) {
    int64_t rank = self->rank;
    self->points = RT_NEW_2D(context, &self->arena, double, self->count, rank);
    self->gradient = RT_NEW_2D(context, &self->arena, double, self->count, rank);
    *variables = RT_NEW_2D(context, &self->arena, double, self->count, rank);
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; i < self->edge_count; i++) {
        int64_t from = self->edges[i].from, to = self->edges[i].to;
        for (int axis = 0; axis < dims; axis++) {
            double gap = points[from * dims + axis] - points[to * dims + axis];
            self->gradient[from * rank + axis] += gap;
            self->gradient[to * rank + axis] -= gap;
        }
    }
    rt_solve_forward(&self->laplacian, self->gradient, self->rank, *variables);
    for (int64_t i = 0; i < self->count * rank; i++)
        if (i % rank >= dims || (*variables)[i] == 0)
            (*variables)[i] = self->mean_length * rt_random_between(random, -0.1, 0.1);
    set_points(self, *variables);
    return RETINO_OK;
}

static double worst_violation(const unfolding *self) {
    double worst = 0;
    for (const rt_edge *edge = self->edges; edge < self->edges + self->edge_count; edge++) {
        double excess = sqrt(squared_length(self, edge)) - edge->weight;
        worst = fmax(worst, self->are_equal ? fabs(excess) : excess);
    }
    return worst / self->mean_length;
}

/* Runs rounds until the solution settles, or `*rounds` reaches the limit. */
static retino_status solve(unfolding *self, double *variables, int64_t limit, int64_t *rounds,
                           bool *has_converged) {
    lbfgs_parameter_t settings;
    lbfgs_parameter_init(&settings);
    settings.max_iterations = ROUND_STEPS;

    settings.epsilon = 1e-9;
    double variance = total_variance(self), violation = INFINITY;
    for (*has_converged = false; !*has_converged && *rounds < limit; ++*rounds) {
        /* Its other failures, such as a line search lost in rounding, leave a usable point. */
        if (lbfgs((int)(self->count * self->rank), variables, NULL, lagrangian, check_in, self,
                  &settings) == LBFGSERR_OUTOFMEMORY)
            return RT_FAIL(self->context, RETINO_NO_MEMORY, "out of memory");
        RT_CHECK(self->status);
        set_points(self, variables);
        for (int64_t i = 0; i < self->edge_count; i++)
            self->multipliers[i] = tension(self, i);
        double variance_before = variance, violation_before = violation;
        variance = total_variance(self);
        violation = worst_violation(self);
        *has_converged =
            violation < VIOLATION && fabs(variance - variance_before) < SETTLED * variance;
        if (violation > VIOLATION && violation > 0.5 * violation_before)
            self->penalty = fmin(self->penalty * PENALTY_GROWTH, 1e8);
    }
    return RETINO_OK;
}

static retino_status run_mvu(retino_context *context, rt_embed_job *job) {
    retino_status status;
    int dims = (int)job->options.dims;
    unfolding self = {.context = context,
                      .count = job->space->count,
                      .rank = dims,
                      .are_equal = job->options.constraints == RETINO_CONSTRAINTS_EQUAL,
                      .penalty = FIRST_PENALTY};
    rt_random random = rt_random_stream((uint64_t)job->options.seed, 0);
    rt_geodesic_embedding start;
    RT_TRY(prepare(context, &job->near.graph, &self));
    RT_TRY(rt_isomap(context, &self.arena, &self.arena, &job->near.graph, dims,
                     START_LANDMARKS + dims, (uint64_t)job->options.seed, &start));
    self.points = start.embedding.points;
    /* This makes the multipliers about 1. */
    self.pull = (double)self.count / fmax(total_variance(&self), pow(self.mean_length, 2));

    int64_t rounds = 0;
    bool has_converged, needs_rank;
    rt_embedding *result = &job->embedding;
    do {
        double *variables;
        self.rank += EXTRA_RANK;
        RT_TRY(widen(context, &self, self.points, self.rank - EXTRA_RANK, &random, &variables));
        RT_TRY(solve(&self, variables, job->options.iterations, &rounds, &has_converged));
        RT_TRY(rt_principal_components(context, job->arena, self.points, (int32_t)self.count,
                                       self.rank, self.rank, result));
        needs_rank = result->spectrum[self.rank - 1] > UNUSED_AXIS * result->spectrum[0];
    } while (has_converged && needs_rank && self.rank < dims + MOST_EXTRA_RANK);

    job->account.objective += total_variance(&self);
    job->account.violation = fmax(job->account.violation, worst_violation(&self));
    job->account.iterations = RT_MAX(job->account.iterations, rounds);
    job->account.hit_limit |= !has_converged || needs_rank;
    status = rt_principal_components(context, job->arena, self.points, (int32_t)self.count,
                                     self.rank, dims, result);
    result->anchors = 0;
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

/* Mostly the sparse Cholesky factor. */
static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)options;
    (void)count;
    return 100 * k * k;
}

static void add_facts(retino_context *context, const rt_embed_job *job) {
    rt_model_add_real(context, job->model, "objective",
                      job->account.objective * job->unit * job->unit);
    rt_model_add_real(context, job->model, "constraint_violation", job->account.violation);
}

const rt_method rt_mvu_method = {.run = run_mvu,
                                 .bytes_per_point = bytes_per_point,
                                 .has_neighbour_count = true,
                                 .most_rows = MOST_ROWS,
                                 .add_facts = add_facts,
                                 .takes = RT_TAKES_RADIUS | RT_TAKES_CONSTRAINTS,
                                 .placement = RT_PLACE_BY_NEIGHBOURS,
                                 .uses_neighbours = true,
                                 .runs_by_piece = true,
                                 .iterates = true};
