/* A rough, sparse Cholesky factor, to precondition a positive semidefinite matrix. */
#ifndef RT_NUMERIC_INCOMPLETE_CHOLESKY_H
#define RT_NUMERIC_INCOMPLETE_CHOLESKY_H

#include "kernels/kernels.h"
#include "numeric/solvers/cholesky.h"

#define RT_ROUGH_WIDTH 8 /* right-hand sides, which are solved together */

typedef struct rt_rough_factor {
    int size;
    int *order;
    double *scale;     /* by row of the matrix: what gives it a unit diagonal */
    int64_t *start;    /* of each column's entries */
    rt_buffer entries; /* rt_link: the inverse of the diagonal, and then the rows below, rising */
    float *work;
} rt_rough_factor;

/* Drops the entries under `tolerance`, where the matrix has a unit diagonal. The factor starts
 * zeroed, and its `entries` are freed by the caller whatever this returns. */
retino_status rt_factor_roughly(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                                double tolerance, rt_rough_factor *factor);

/* Both are size x RT_ROUGH_WIDTH, with their rows `stride` apart. */
void rt_solve_roughly(const rt_rough_factor *factor, const double *in, double *out, int64_t stride);

#endif
