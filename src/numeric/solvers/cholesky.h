/* Cholesky factors A = F F' of symmetric positive definite matrices. */
#ifndef RT_NUMERIC_CHOLESKY_H
#define RT_NUMERIC_CHOLESKY_H

#include "core/arena.h"

/* Compressed sparse rows: both triangles, with no entry twice. The ints are SuiteSparse's. */
typedef struct rt_csr {
    int size;
    int *start, *index;
    double *value;
} rt_csr;

typedef struct rt_cholesky {
    int size;
    double *dense; /* the lower triangle; NULL for a sparse factor */
    int *order;
    rt_csr lower; /* by columns, without its unit diagonal */
    double *inverse_root;
} rt_cholesky;

/* Turns dense where the factor would fill in so much that that is faster. */
retino_status rt_factor_sparse(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                               rt_cholesky *factor);

/* Overwrites the lower triangle of the matrix, which the factor borrows. */
retino_status rt_factor_dense(retino_context *context, double *matrix, int size,
                              rt_cholesky *factor);

/* Both are size x width, and apart. The first gives F^-1 in; the second F'^-1 in, spoiling `in`. */
void rt_solve_forward(const rt_cholesky *factor, const double *in, int width, double *out);
void rt_solve_backward(const rt_cholesky *factor, double *in, int width, double *out);

#endif
