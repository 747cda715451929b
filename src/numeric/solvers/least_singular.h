/* The lowest eigenpairs of A'A, by solving with A itself, whose condition is the root of A'A's. */
#ifndef RT_NUMERIC_SOLVERS_LEAST_SINGULAR_H
#define RT_NUMERIC_SOLVERS_LEAST_SINGULAR_H

#include "numeric/solvers/cholesky.h"

#define RT_MOST_SINGULAR_VECTORS 14

/* A is square, its diagonal is about 1, and its rows add up to 0. That null vector is left out, and
 * with another this does not converge. The values rise, and `vectors` is size x count. */
retino_status rt_least_singular_vectors(retino_context *context, const rt_csr *matrix, int count,
                                        double *values, double *vectors);

#endif
