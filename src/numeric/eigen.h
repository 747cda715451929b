/* The leading eigenpairs of a symmetric operator. */
#ifndef RT_NUMERIC_EIGEN_H
#define RT_NUMERIC_EIGEN_H

#include "core/arena.h"

/* Vectors are rows: `in` and `out` are count x size. */
typedef struct rt_operator {
    int64_t size;
    retino_status (*apply)(retino_context *context, void *self, const double *in, int count,
                           double *out);
    void *self;
} rt_operator;

typedef struct rt_eigen_request {
    int count;        /* pairs wanted, at most the operator's size */
    int precise;      /* how many of them need accurate vectors; the rest need good values only */
    double tolerance; /* of their residuals, relative to the operator's norm */
    int most_steps;   /* 0 for the usual limit */
} rt_eigen_request;

/* Finds the algebraically largest values, in falling order. `vectors` is count x size; each has
 * unit length, and its entry of largest size is positive. */
retino_status rt_leading_eigenpairs(retino_context *context, const rt_operator *matrix,
                                    rt_eigen_request request, double *values, double *vectors);

/* All pairs of a small dense matrix, in falling order. Its rows are replaced by the vectors. */
retino_status rt_dense_eigenpairs(retino_context *context, int size, double *matrix,
                                  double *values);

/* Negates a vector whose entry of largest size is negative. Returns what it was multiplied by. */
double rt_fix_sign(double *vector, int64_t size, int64_t stride);

#endif
