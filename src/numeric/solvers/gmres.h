/* Block GMRES (Vital, 1990) for four right-hand sides, preconditioned from the right. */
#ifndef RT_NUMERIC_SOLVERS_GMRES_H
#define RT_NUMERIC_SOLVERS_GMRES_H

#include "numeric/solvers/incomplete_lu.h"

typedef struct rt_gmres rt_gmres;

/* Solves with a square matrix and with its transpose. It borrows the matrix and its factor, and
 * grows in the arena. */
retino_status rt_gmres_new(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                           const rt_rough_lu *factor, rt_gmres **solver);

/* Replaces the right-hand sides by solutions, whose residuals are that share of their length. */
retino_status rt_gmres_solve(retino_context *context, rt_gmres *self, bool is_transposed,
                             double tolerance, rt_quad *rows);

retino_status rt_gmres_multiply(retino_context *context, rt_gmres *self, bool is_transposed,
                                const rt_quad *in, rt_quad *out);

#endif
