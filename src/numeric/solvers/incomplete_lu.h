/* A rough, sparse LU factor, to precondition a matrix whose diagonal is about 1. */
#ifndef RT_NUMERIC_SOLVERS_INCOMPLETE_LU_H
#define RT_NUMERIC_SOLVERS_INCOMPLETE_LU_H

#include "kernels/kernels.h"
#include "numeric/solvers/cholesky.h"

typedef struct rt_rough_lu {
    int size;
    int64_t *start, *diagonal; /* of each row's entries; the diagonal one is inverted */
    rt_buffer entries;         /* rt_link */
} rt_rough_lu;

/* Does not converge where the factor grows too dense. The factor starts zeroed, and its `entries`
 * are freed by the caller whatever this returns. */
retino_status rt_factor_lu_roughly(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                                   rt_rough_lu *factor);

/* In place. */
void rt_solve_lu(const rt_rough_lu *factor, bool is_transposed, rt_quad *rows);

#endif
