/* Davidson's method (1975): each step adds the residuals, solved roughly with A' and then with A,
 * and takes the best vectors in the span of all steps. */
#include "numeric/solvers/least_singular.h"

#include "core/blas.h"
#include "core/random.h"
#include "numeric/eigen.h"
#include "numeric/solvers/gmres.h"

#include <math.h>
#include <string.h>

#define MOST_STEPS 12
#define SPARE_VECTORS 2
#define ROUGH 1e-2
#define FINE 1e-9    /* for the left null vector, whose error no later step can mend */
#define SETTLED 2e-3 /* the last step's change; what is then left is some 30 times less */

typedef struct davidson {
    rt_gmres *solver;
    int64_t size;
    int block, count;       /* the vectors in a step, and those so far */
    double *basis, *images; /* a vector in each row */
    double *mixtures, *values, *shares;
    double *constant, *left_null, *lines;
    rt_quad *rows, *spare;
} davidson;

static double *lane_of(rt_quad *rows, int lane) {
    return (double *)rows + lane;
}

static void normalise(const davidson *self, double *vector) {
    cblas_dscal((int)self->size, 1 / cblas_dnrm2((int)self->size, vector, 1), vector, 1);
}

static void take_out(const davidson *self, const double *others, int count, double *vector) {
    int size = (int)self->size;
    for (int pass = 0; pass < 2 && count > 0; pass++) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, count, size, 1, others, size, vector, 1, 0,
                    self->shares, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, count, size, -1, others, size, self->shares, 1, 1,
                    vector, 1);
    }
}

/* Makes the rows orthonormal, and orthogonal to `null` and to the `earlier` vectors before `lines`,
 * which get a copy. */
static void orthonormalise(const davidson *self, const double *null, double *lines, int earlier) {
    for (int lane = 0; lane < RT_QUAD; lane++) {
        double *line = lines + lane * self->size;
        cblas_dcopy((int)self->size, lane_of(self->rows, lane), RT_QUAD, line, 1);
        take_out(self, null, 1, line);
        take_out(self, lines - earlier * self->size, earlier + lane, line);
        take_out(self, null, 1, line);
        normalise(self, line);
        cblas_dcopy((int)self->size, line, 1, lane_of(self->rows, lane), RT_QUAD);
    }
}

/* The first solve gives up a lane to find x with A'(x - c) = 0, for the constant c. */
static retino_status find_left_null(retino_context *context, const davidson *self) {
    int size = (int)self->size;
    cblas_dcopy(size, lane_of(self->rows, 0), RT_QUAD, self->lines, 1);
    cblas_dcopy(size, self->constant, 1, lane_of(self->rows, 0), RT_QUAD);
    RT_CHECK(rt_gmres_multiply(context, self->solver, true, self->rows, self->spare));
    cblas_dcopy(size, lane_of(self->spare, 0), RT_QUAD, lane_of(self->rows, 0), RT_QUAD);
    RT_CHECK(rt_gmres_solve(context, self->solver, true, FINE, self->rows));
    for (int row = 0; row < size; row++) {
        self->left_null[row] = self->rows[row].lanes[0] - self->constant[row];
        self->rows[row].lanes[0] = self->lines[row];
    }
    normalise(self, self->left_null);
    return RETINO_OK;
}

/* From four residuals in the rows. */
static retino_status extend_basis(retino_context *context, davidson *self) {
    orthonormalise(self, self->constant, self->lines, 0);
    RT_CHECK(self->count == 0 ? find_left_null(context, self)
                              : rt_gmres_solve(context, self->solver, true, ROUGH, self->rows));
    orthonormalise(self, self->left_null, self->lines, 0);
    RT_CHECK(rt_gmres_solve(context, self->solver, false, ROUGH, self->rows));
    orthonormalise(self, self->constant, self->basis + self->count * self->size, self->count);
    RT_CHECK(rt_gmres_multiply(context, self->solver, false, self->rows, self->spare));
    for (int lane = 0; lane < RT_QUAD; lane++)
        cblas_dcopy((int)self->size, lane_of(self->spare, lane), RT_QUAD,
                    self->images + self->count++ * self->size, 1);
    return RETINO_OK;
}

/* Sets size x `width` values to the best vectors from `first` on, or to their images. */
static void mix(const davidson *self, const double *vectors, int known, int first, int width,
                double *out) {
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasTrans, (int)self->size, width, known, 1, vectors,
                (int)self->size, self->mixtures + (int64_t)first * known, known, 0, out, width);
}

static retino_status find_residuals(retino_context *context, const davidson *self, int known,
                                    int first, rt_random *random) {
    for (int64_t i = 0; known == 0 && i < RT_QUAD * self->size; i++)
        self->rows[i / RT_QUAD].lanes[i % RT_QUAD] = rt_random_between(random, -1, 1);
    if (known == 0)
        return RETINO_OK;
    mix(self, self->images, known, first, RT_QUAD, lane_of(self->spare, 0));
    RT_CHECK(rt_gmres_multiply(context, self->solver, true, self->spare, self->rows));
    mix(self, self->basis, known, first, RT_QUAD, lane_of(self->spare, 0));
    for (int lane = 0; lane < RT_QUAD; lane++)
        cblas_daxpy((int)self->size, -self->values[first + lane], lane_of(self->spare, lane),
                    RT_QUAD, lane_of(self->rows, lane), RT_QUAD);
    return RETINO_OK;
}

/* Rayleigh-Ritz, on the negated matrix so that the values rise. */
static retino_status choose_mixtures(retino_context *context, const davidson *self) {
    int count = self->count, size = (int)self->size;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, count, size, -1, self->images, size,
                self->images, size, 0, self->mixtures, count);
    RT_CHECK(rt_dense_eigenpairs(context, count, self->mixtures, self->values));
    cblas_dscal(count, -1, self->values, 1);
    return RETINO_OK;
}

static retino_status iterate(retino_context *context, davidson *self, int wanted) {
    rt_random random = rt_random_stream(0, 0);
    for (int step = 0; step < MOST_STEPS; step++) {
        int known = self->count;
        for (int first = 0; first < self->block; first += RT_QUAD) {
            RT_CHECK(find_residuals(context, self, known, first, &random));
            RT_CHECK(extend_basis(context, self));
        }
        RT_CHECK(choose_mixtures(context, self));
        bool is_settled = true;
        for (int64_t i = 0; i < wanted; i++)
            is_settled &=
                cblas_dnrm2(self->block, self->mixtures + i * self->count + known, 1) < SETTLED;
        if (is_settled)
            return RETINO_OK;
    }
    return RT_FAIL(context, RETINO_NOT_CONVERGED, "the singular vectors did not settle");
}

retino_status rt_least_singular_vectors(retino_context *context, const rt_csr *matrix, int count,
                                        double *values, double *vectors) {
    RT_CHECK(rt_blas_reserve(context));
    retino_status status;
    rt_arena arena = {0};
    rt_rough_lu factor = {0};
    int64_t size = matrix->size, block = rt_ceil_div(count + SPARE_VECTORS, RT_QUAD) * RT_QUAD;
    int64_t most = block * MOST_STEPS;
    davidson self = {.size = size,
                     .block = (int)block,
                     .basis = RT_NEW_2D(context, &arena, double, most, size),
                     .images = RT_NEW_2D(context, &arena, double, most, size),
                     .mixtures = RT_NEW_2D(context, &arena, double, most, most),
                     .values = RT_NEW(context, &arena, double, most),
                     .constant = RT_NEW(context, &arena, double, size),
                     .left_null = RT_NEW(context, &arena, double, size),
                     .lines = RT_NEW_2D(context, &arena, double, RT_QUAD, size),
                     .shares = RT_NEW(context, &arena, double, most),
                     .rows = RT_NEW(context, &arena, rt_quad, size),
                     .spare = RT_NEW(context, &arena, rt_quad, size)};
    rt_blas_hold();
    RT_TRY(rt_factor_lu_roughly(context, &arena, matrix, &factor));
    RT_TRY(rt_gmres_new(context, &arena, matrix, &factor, &self.solver));
    for (int64_t row = 0; row < size; row++)
        self.constant[row] = 1 / sqrt((double)size);
    RT_TRY(iterate(context, &self, count));
    memcpy(values, self.values, sizeof *values * (size_t)count);
    mix(&self, self.basis, self.count, 0, count, vectors);
cleanup:
    rt_blas_release();
    rt_buffer_free(&factor.entries);
    rt_arena_free(&arena);
    return status;
}
