#include "numeric/solvers/cholesky.h"

#include "core/blas.h"
#include "core/pool.h"
#include "numeric/ranking.h"

#include <amd.h>
#include <lapacke.h>
#include <ldl.h>
#include <string.h>

#define DENSE_SPEED_UP 25.0 /* of BLAS over LDL, per operation */
#define BLOCK 192

typedef struct dense_job {
    double *matrix;
    int64_t size, first; /* `first` is where the block column being eliminated begins */
} dense_job;

static double *block_at(const dense_job *job, int64_t down, int64_t across) {
    return job->matrix + (job->first + down * BLOCK) * job->size + job->first + across * BLOCK;
}

static int block_side(const dense_job *job, int64_t block) {
    return (int)RT_MIN(BLOCK, job->size - job->first - block * BLOCK);
}

static void divide_block(void *argument, int64_t index, int worker) {
    (void)worker;
    const dense_job *job = argument;
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
                block_side(job, index + 1), BLOCK, 1, block_at(job, 0, 0), (int)job->size,
                block_at(job, index + 1, 0), (int)job->size);
}

static void update_block(void *argument, int64_t pair, int worker) {
    (void)worker;
    const dense_job *job = argument;
    int64_t down, across;
    rt_triangle_pair(pair, &down, &across);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, block_side(job, down + 1),
                block_side(job, across + 1), BLOCK, -1, block_at(job, down + 1, 0), (int)job->size,
                block_at(job, across + 1, 0), (int)job->size, 1,
                block_at(job, down + 1, across + 1), (int)job->size);
}

static retino_status singular(retino_context *context) {
    return RT_FAIL(context, RETINO_NOT_CONVERGED,
                   "the points are tied to each other too weakly to solve for their places");
}

retino_status rt_factor_dense(retino_context *context, double *matrix, int size,
                              rt_cholesky *factor) {
    RT_CHECK(rt_blas_reserve(context));
    *factor = (rt_cholesky){.size = size};
    factor->dense = matrix;
    for (dense_job job = {matrix, size, 0}; job.first < size; job.first += BLOCK) {
        rt_blas_hold();
        /* LAPACK's upper triangle by columns is our lower one by rows. */
        int info = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', block_side(&job, 0),
                                       block_at(&job, 0, 0), size);
        rt_blas_release();
        if (info != 0)
            return singular(context);
        int64_t later = rt_ceil_div(size - job.first, BLOCK) - 1;
        RT_CHECK(rt_progress(context, "factoring", (double)job.first / size));
        RT_CHECK(rt_parallel(context, later, divide_block, &job));
        RT_CHECK(rt_parallel(context, rt_triangle_size(later), update_block, &job));
    }
    return RETINO_OK;
}

static retino_status factor_as_dense(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                                     rt_cholesky *factor) {
    int64_t size = matrix->size;
    RT_CHECK(rt_require_memory(context, 8.0 * (double)size * (double)size, "the factorisation",
                               "use fewer points, or --method isomap with --landmarks"));
    double *dense = RT_NEW_2D(context, arena, double, size, size);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < size; row++)
        for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++)
            dense[row * size + matrix->index[i]] = matrix->value[i];
    return rt_factor_dense(context, dense, matrix->size, factor);
}

retino_status rt_factor_sparse(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                               rt_cholesky *factor) {
    int size = matrix->size;
    *factor = (rt_cholesky){.size = size,
                            .order = RT_NEW(context, arena, int, size),
                            .lower = {size, RT_NEW(context, arena, int, size + 1), NULL, NULL},
                            .inverse_root = RT_NEW(context, arena, double, size)};
    int *parent = RT_NEW_2D(context, arena, int, 5, size);
    double *line = RT_NEW(context, arena, double, size), facts[AMD_INFO];
    RT_CHECK(arena->status);
    int *counts = parent + size, *flags = counts + size, *rank = flags + size,
        *pattern = rank + size;
    if (amd_order(size, matrix->start, matrix->index, factor->order, NULL, facts) < AMD_OK)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory while ordering the matrix");
    if (facts[AMD_NMULTSUBS_LDL] * DENSE_SPEED_UP > pow(size, 3) / 6 || facts[AMD_LNZ] > INT32_MAX)
        return factor_as_dense(context, arena, matrix, factor);

    rt_csr *lower = &factor->lower;
    ldl_symbolic(size, matrix->start, matrix->index, lower->start, parent, counts, flags,
                 factor->order, rank);
    lower->index = RT_NEW(context, arena, int, lower->start[size]);
    lower->value = RT_NEW(context, arena, double, lower->start[size]);
    RT_CHECK(arena->status);
    RT_CHECK(rt_progress(context, "factoring", -1));
    if (ldl_numeric(size, matrix->start, matrix->index, matrix->value, lower->start, parent, counts,
                    lower->index, lower->value, factor->inverse_root, line, pattern, flags,
                    factor->order, rank) != size)
        return singular(context);
    /* Rounding can push the pivot of a direction that is nearly null just under 0. */
    for (int i = 0; i < size; i++)
        factor->inverse_root[i] = 1 / sqrt(fabs(factor->inverse_root[i]));
    return RETINO_OK;
}

static void solve_dense(const rt_cholesky *factor, enum CBLAS_TRANSPOSE way, const double *in,
                        int width, double *out) {
    memcpy(out, in, sizeof(double) * factor->size * width);
    rt_blas_hold();
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, way, CblasNonUnit, factor->size, width, 1,
                factor->dense, factor->size, out, width);
    rt_blas_release();
}

static inline void subtract_multiple(double *restrict to, const double *restrict from,
                                     double multiple, int width) {
    for (int i = 0; i < width; i++)
        to[i] -= multiple * from[i];
}

void rt_solve_forward(const rt_cholesky *factor, const double *in, int width, double *out) {
    if (factor->dense) {
        solve_dense(factor, CblasNoTrans, in, width, out);
        return;
    }
    const rt_csr *lower = &factor->lower;
    for (int64_t row = 0; row < factor->size; row++)
        memcpy(out + row * width, in + (int64_t)factor->order[row] * width, sizeof(double) * width);
    for (int64_t row = 0; row < factor->size; row++) {
        for (int i = lower->start[row]; i < lower->start[row + 1]; i++)
            subtract_multiple(out + (int64_t)lower->index[i] * width, out + row * width,
                              lower->value[i], width);
        for (int i = 0; i < width; i++)
            out[row * width + i] *= factor->inverse_root[row];
    }
}

void rt_solve_backward(const rt_cholesky *factor, double *in, int width, double *out) {
    if (factor->dense) {
        solve_dense(factor, CblasTrans, in, width, out);
        return;
    }
    const rt_csr *lower = &factor->lower;
    for (int64_t row = factor->size - 1; row >= 0; row--) {
        for (int i = 0; i < width; i++)
            in[row * width + i] *= factor->inverse_root[row];
        for (int i = lower->start[row]; i < lower->start[row + 1]; i++)
            subtract_multiple(in + row * width, in + (int64_t)lower->index[i] * width,
                              lower->value[i], width);
        memcpy(out + (int64_t)factor->order[row] * width, in + row * width, sizeof(double) * width);
    }
}
