/* The graph of a sheet has short cuts through it, so its matrix has a sparse factor, and Lanczos
 * on the inverse is quickest. That of real rows in many dimensions has none, and needs iteration.
 */
#include "numeric/solvers/lowest_eigen.h"

#include "core/blas.h"
#include "core/types.h"
#include "numeric/eigen.h"

#include <math.h>

#define MOST_STEPS 100
#define SMALL_SIZE 2000     /* for which even a dense factor is quick */
#define ITERATION_COST 3000 /* per entry, in the operations of a factorisation */

typedef struct inverse {
    const rt_low_problem *problem;
    rt_cholesky factor;
    rt_buffer solved;
} inverse;

static void take_out_null(const rt_low_problem *problem, double *vectors, int count) {
    int size = problem->matrix->size;
    for (int i = 0; i < count; i++)
        cblas_daxpy(size, -cblas_ddot(size, problem->null, 1, vectors + i, count), problem->null, 1,
                    vectors + i, count);
}

static retino_status apply_inverse(retino_context *context, void *argument, const double *in,
                                   int count, double *out) {
    inverse *self = argument;
    int64_t size = self->factor.size, bytes = sizeof(double);
    RT_CHECK(rt_buffer_reserve(context, &self->solved, size, count, sizeof(double)));
    double *solved = self->solved.data;
    rt_copy_strided(in, size, count, bytes, size * bytes, sizeof(double), solved);
    take_out_null(self->problem, solved, count);
    rt_solve_forward(&self->factor, solved, count, out);
    rt_solve_backward(&self->factor, out, count, solved);
    take_out_null(self->problem, solved, count);
    rt_copy_strided(solved, count, size, bytes, count * bytes, sizeof(double), out);
    return RETINO_OK;
}

static retino_status solve_by_factor(retino_context *context, const rt_low_problem *problem,
                                     double *values, double *vectors) {
    retino_status status;
    rt_arena arena = {0};
    inverse self = {problem};
    int64_t size = problem->matrix->size, bytes = sizeof(double);
    int count = problem->count;
    double *found = RT_NEW_2D(context, &arena, double, count, size);
    RT_TRY(rt_factor_sparse(context, &arena, problem->matrix, &self.factor));
    RT_TRY(rt_progress(context, "eigenvectors", -1));
    RT_TRY(rt_leading_eigenpairs(context, &(rt_operator){size, apply_inverse, &self},
                                 (rt_eigen_request){count, count, problem->tolerance, MOST_STEPS},
                                 values, found));
    for (int i = 0; i < count; i++)
        values[i] = 1 / values[i] - problem->shift;
    rt_copy_strided(found, size, count, bytes, size * bytes, sizeof(double), vectors);
cleanup:
    rt_buffer_free(&self.solved);
    rt_arena_free(&arena);
    return status;
}

/* The rows at one number of hops from another cut the graph. A factor has a dense block about as
 * wide as the widest such cut. */
static retino_status measure_widest_cut(retino_context *context, const rt_csr *matrix,
                                        int *widest) {
    rt_arena arena = {0};
    int *queue = RT_NEW(context, &arena, int, matrix->size), size = 0;
    bool *is_seen = RT_NEW(context, &arena, bool, matrix->size);
    retino_status status = arena.status;
    *widest = 0;
    for (int root = 0, head = 0; status == RETINO_OK && root < matrix->size; root++) {
        if (!is_seen[root])
            is_seen[queue[size++] = root] = true;
        while (head < size) {
            *widest = RT_MAX(*widest, size - head);
            for (int end = size; head < end; head++)
                for (int i = matrix->start[queue[head]]; i < matrix->start[queue[head] + 1]; i++)
                    if (!is_seen[matrix->index[i]])
                        is_seen[queue[size++] = matrix->index[i]] = true;
        }
    }
    rt_arena_free(&arena);
    return status;
}

retino_status rt_prefers_iteration(retino_context *context, const rt_csr *matrix, int hops,
                                   int count, bool *prefers) {
    int widest;
    RT_CHECK(measure_widest_cut(context, matrix, &widest));
    double size = matrix->size, entries = size * pow(matrix->start[matrix->size] / size, hops);
    bool is_dense = entries > 0.01 * size * size;
    *prefers = size > SMALL_SIZE && count < matrix->size / 100 &&
               (is_dense || pow(hops * widest, 3) / 3 > ITERATION_COST * entries);
    return RETINO_OK;
}

retino_status rt_lowest_eigenpairs(retino_context *context, const rt_low_problem *problem,
                                   double *values, double *vectors) {
    bool iterates;
    RT_CHECK(rt_blas_reserve(context));
    RT_CHECK(rt_prefers_iteration(context, problem->matrix, 1, problem->count, &iterates));
    if (iterates) {
        retino_status status = rt_lobpcg(context, problem, values, vectors);
        if (status != RETINO_NOT_CONVERGED)
            return status;
    }
    return solve_by_factor(context, problem, values, vectors);
}
