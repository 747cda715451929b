/* Laplacian eigenmaps (Belkin and Niyogi, 2003): the lowest eigenvectors of the normalised
 * Laplacian of the affinities, over the roots of the degrees. */
#include "core/pool.h"
#include "core/shape.h"
#include "manifold/methods/method.h"
#include "numeric/disjoint_sets.h"
#include "numeric/eigen.h"
#include "numeric/solvers/lowest_eigen.h"

/* A graph that all but falls apart has values near 0. The shift keeps their inverses from drowning
 * those of the others. */
#define SHIFT 1e-7
#define TOLERANCE 1e-12
#define ROUGHNESS 1e-2
#define SAMPLED_PAIRS 10000

typedef struct laplacian {
    const rt_embed_job *job;
    const rt_known_pairs *known; /* NULL unless the space is a sparse graph */
    rt_graph near;
    rt_numbering numbering; /* of that graph, and so of the matrix */
    double rate;            /* gamma, in the space's units */
    rt_csr matrix;          /* the diagonal is the last entry of each row */
    double *roots;          /* of the degrees */
} laplacian;

/* A pair has the affinity 1 when each is among the other's nearest, and a half when one is. */
static retino_status join_nearest(retino_context *context, rt_arena *arena, rt_embed_job *job,
                                  laplacian *self) {
    retino_status status;
    rt_arena scratch = {0};
    rt_neighbourhood *near = &job->near;
    rt_graph graph;
    RT_TRY(rt_list_nearest(context, job->arena, job->space, job->options.neighbors, near));
    rt_note_neighbourhood(context, job->space, &job->options, near);
    int64_t listed = (int64_t)job->space->count * near->k, count = 0;
    rt_edge *edges = RT_NEW(context, &scratch, rt_edge, listed);
    RT_TRY(scratch.status);
    for (int64_t i = 0; i < listed; i++)
        if (near->lists[i].cost < INFINITY)
            edges[count++] = (rt_edge){(int32_t)(i / near->k), near->lists[i].index, 0.5F};
    RT_TRY(rt_graph_build(context, &scratch, job->space->count, edges, count, RT_ADD_UP, &graph));
    status = rt_renumber_graph(context, arena, &graph, &self->numbering, &self->near);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

static double choose_rate(const laplacian *self) {
    const rt_embed_job *job = self->job;
    const rt_space *space = job->space;
    if (job->options.gamma > 0)
        return job->options.gamma * job->unit * job->unit;
    double squares = 0;
    int64_t all =
        self->known ? self->known->start[space->count] : rt_triangle_size(space->count - 1);
    int64_t count = RT_MIN(all, SAMPLED_PAIRS);
    for (int64_t i = 0, a, b; i < count; i++) {
        int64_t pair = (int64_t)((double)i / (double)count * (double)all);
        rt_triangle_pair(pair, &a, &b);
        squares += pow(self->known ? self->known->entries[pair].cost
                                   : space->distance(space, (int32_t)a + 1, (int32_t)b),
                       2);
    }
    return squares > 0 ? (double)count / squares : 1;
}

static int64_t count_others(const laplacian *self, int64_t row) {
    const int64_t *start = self->near.start ? self->near.start
                           : self->known    ? self->known->start
                                            : NULL;
    return start ? start[row + 1] - start[row] : self->matrix.size - 1;
}

static rt_ranked affinity_at(const laplacian *self, int32_t row, int32_t place) {
    const rt_embed_job *job = self->job;
    if (self->near.start) {
        rt_link link = self->near.links[self->near.start[row] + place];
        return (rt_ranked){link.weight, link.to};
    }
    int32_t other = place + (place >= row);
    rt_ranked pair = self->known ? self->known->entries[self->known->start[row] + place]
                                 : (rt_ranked){job->space->distance(job->space, row, other), other};
    pair.cost = job->options.affinity == RETINO_AFFINITY_GIVEN
                    ? pair.cost * job->unit
                    : exp(-self->rate * pair.cost * pair.cost);
    return pair;
}

static void fill_row(void *argument, int64_t row, int worker) {
    (void)worker;
    const laplacian *self = argument;
    const rt_csr *matrix = &self->matrix;
    int first = matrix->start[row], last = matrix->start[row + 1] - 1;
    double degree = 0;
    for (int i = first; i < last; i++) {
        rt_ranked pair = affinity_at(self, (int32_t)row, i - first);
        matrix->index[i] = pair.index;
        degree += matrix->value[i] = pair.cost > 1e-280 ? pair.cost : 0;
    }
    matrix->index[last] = (int)row;
    matrix->value[last] = 1 + SHIFT;
    self->roots[row] = sqrt(degree);
}

/* Entries that count for nothing become 0, as subnormal numbers are slow. */
static void normalise_row(void *argument, int64_t row, int worker) {
    (void)worker;
    const laplacian *self = argument;
    const rt_csr *matrix = &self->matrix;
    for (int i = matrix->start[row]; i < matrix->start[row + 1] - 1; i++) {
        double scale = self->roots[row] * self->roots[matrix->index[i]];
        matrix->value[i] = matrix->value[i] > 1e-30 * scale ? -matrix->value[i] / scale : 0;
    }
}

static retino_status assemble(retino_context *context, rt_arena *arena, laplacian *self) {
    rt_csr *matrix = &self->matrix;
    int size = matrix->size = self->job->space->count;
    matrix->start = RT_NEW(context, arena, int, size + 1);
    self->roots = RT_NEW(context, arena, double, size);
    RT_CHECK(arena->status);
    for (int row = 0; row < size; row++) {
        int64_t end = matrix->start[row] + count_others(self, row) + 1;
        if (end > INT32_MAX)
            return RT_FAIL(context, RETINO_NO_MEMORY,
                           "there are over 2^31 affinities; use fewer points or --neighbors");
        matrix->start[row + 1] = (int)end;
    }
    matrix->index = RT_NEW(context, arena, int, matrix->start[size]);
    matrix->value = RT_NEW(context, arena, double, matrix->start[size]);
    RT_CHECK(arena->status);
    RT_CHECK(rt_parallel_stage(context, "affinities", size, fill_row, self));
    return rt_parallel(context, size, normalise_row, self);
}

static retino_status check_pieces(retino_context *context, rt_arena *arena, const laplacian *self) {
    const rt_csr *matrix = &self->matrix;
    rt_disjoint_sets sets;
    RT_CHECK(rt_new_disjoint_sets(context, arena, matrix->size, &sets));
    for (int row = 0; row < matrix->size && sets.count > 1; row++)
        for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++)
            if (matrix->value[i] < 0)
                rt_join_sets(&sets, row, matrix->index[i], false, matrix->size);
    const char *const ways_out[] = {"a larger --neighbors", "a smaller --gamma", "a denser graph"};
    const char *way_out = ways_out[self->job->options.affinity];
    if (sets.count == matrix->size ||
        (sets.count > 1 && self->job->options.pieces == RETINO_PIECES_FAIL))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the affinities leave the %d %s in %d pieces; give %s", matrix->size,
                       self->job->space->noun, sets.count, way_out);
    if (sets.count > 1)
        rt_note(
            context, RETINO_WARNING,
            "the graph is not fully connected: it falls into %d pieces, and the first axes only "
            "tell those apart; %s may join them",
            sets.count, way_out);
    return RETINO_OK;
}

static retino_status solve(retino_context *context, rt_arena *arena, const laplacian *self,
                           rt_embed_job *job) {
    int32_t count = job->space->count, dims = (int32_t)job->options.dims;
    double *null = RT_NEW(context, arena, double, count), volume = 0;
    double *values = RT_NEW(context, arena, double, dims), *points = job->embedding.points;
    double *vectors = RT_NEW_2D(context, arena, double, count, dims);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++)
        volume += self->roots[i] * self->roots[i];
    for (int32_t i = 0; i < count; i++)
        null[i] = self->roots[i] / sqrt(volume);
    rt_low_problem problem = {&self->matrix, SHIFT, null, dims, TOLERANCE, ROUGHNESS};
    RT_CHECK(rt_lowest_eigenpairs(context, &problem, values, vectors));
    for (int64_t i = 0; i < (int64_t)count * dims; i++) {
        int64_t row = self->near.start ? self->numbering.number_of[i / dims] : i / dims;
        points[i] = self->roots[row] > 0 ? vectors[row * dims + i % dims] / self->roots[row] : 0;
    }
    for (int axis = 0; axis < dims; axis++)
        rt_fix_sign(points + axis, count, dims);
    if (job->rows)
        rt_model_add_copy(context, job->model, "laplacian_eigenvalues", RT_ENTRY_ARRAY,
                          RETINO_FLOAT64, rt_shape_1d(dims), values);
    return RETINO_OK;
}

static retino_status run_spectral(retino_context *context, rt_embed_job *job) {
    const retino_embed_options *options = &job->options;
    if (options->dims >= job->space->count)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%d %s give at most %d spectral axes, not %" PRId64, job->space->count,
                       job->space->noun, job->space->count - 1, options->dims);
    retino_status status;
    rt_arena arena = {0};
    laplacian self = {job};
    if (job->rows && job->rows->points->known.start)
        self.known = &job->rows->points->known;
    if (options->affinity == RETINO_AFFINITY_NEIGHBORS)
        RT_TRY(join_nearest(context, &arena, job, &self));
    if (options->affinity == RETINO_AFFINITY_RBF) {
        self.rate = fmin(choose_rate(&self), 1e300);
        rt_model_add_real(context, job->model, "gamma", self.rate / job->unit / job->unit);
    }
    RT_TRY(assemble(context, &arena, &self));
    RT_TRY(check_pieces(context, &arena, &self));
    RT_TRY(rt_new_embedding(context, job->arena, job->space->count, (int)options->dims, 0,
                            &job->embedding));
    status = solve(context, &arena, &self, job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* Affinities that are given take no more than the table, which is counted by itself. */
static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    return options->affinity == RETINO_AFFINITY_RBF ? 12 * count : 100 * k;
}

static int64_t chosen_variant(const retino_embed_options *options) {
    return options->affinity;
}

const char *const rt_affinity_names[] = {"neighbors", "rbf", "given", NULL};

const rt_method rt_spectral_method = {.run = run_spectral,
                                      .bytes_per_point = bytes_per_point,
                                      .has_neighbour_count = true,
                                      .most_fitted = RT_MOST_EIGEN_ROWS,
                                      .takes = RT_TAKES_AFFINITY | RT_TAKES_GRAPH,
                                      .variants = {rt_affinity_names, chosen_variant},
                                      .placement = RT_PLACE_BY_AFFINITY,
                                      .has_unit_axes = true};
