/* The lowest eigenpairs of a sparse, positive semidefinite matrix, past one that is known. */
#ifndef RT_NUMERIC_LOWEST_EIGEN_H
#define RT_NUMERIC_LOWEST_EIGEN_H

#include "numeric/solvers/cholesky.h"

typedef struct rt_low_problem {
    const rt_csr *matrix; /* with `shift` added to its diagonal, which makes it invertible */
    double shift;
    const double *null; /* a vector of length 1 that has the eigenvalue 0, and is left out */
    int count;          /* pairs wanted, fewer than the size */
    double tolerance;   /* of the residuals of the inverse, over its norm */
    double roughness;   /* the tolerance of an incomplete factor */
} rt_low_problem;

/* Finds the values, rising and without the shift. `vectors` is size x count, and each has length 1.
 */
retino_status rt_lowest_eigenpairs(retino_context *context, const rt_low_problem *problem,
                                   double *values, double *vectors);

/* Whether iteration is likely to beat a factor, for a matrix that joins the rows which are within
 * `hops` of each other in this one. */
retino_status rt_prefers_iteration(retino_context *context, const rt_csr *matrix, int hops,
                                   int count, bool *prefers);

/* The lowest eigenpairs by iteration alone. */
retino_status rt_lobpcg(retino_context *context, const rt_low_problem *problem, double *values,
                        double *vectors);

#endif
