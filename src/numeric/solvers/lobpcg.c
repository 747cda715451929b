/* Locally optimal block preconditioned conjugate gradients (Knyazev, 2001), with a basis that is
 * kept orthonormal (Hetmaniuk and Lehoucq, 2006). */
#include "core/blas.h"
#include "core/pool.h"
#include "core/random.h"
#include "numeric/eigen.h"
#include "numeric/solvers/incomplete_cholesky.h"
#include "numeric/solvers/lowest_eigen.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#define MOST_STEPS 1000
#define SPARE_VECTORS 4
#define PARTS 32 /* of the rows; fixed, so that the sums do not depend on the threads */
#define CHUNK 256
/* A value is settled when a step could gain less than this share of the block's highest, or less
 * than its rounding. The error of its vector goes as the root. */
#define SETTLED 1e-10
#define ROUNDING 1e-6 /* of the shift */

/* A row of `basis` holds the vectors X, the last steps P and the search directions W, each `block`
 * wide, and then that row's entry of the null vector. `images` has the matrix times X, P and W. */
typedef struct solver {
    const rt_low_problem *problem;
    rt_rough_factor factor;
    int size, block, stride;
    double *basis, *images;
    double *values, *projected, *turn, *small, *sums, *chunks;
    void (*step)(const struct solver *self, int64_t first, int rows, double *sums, double *chunk);
} solver;

static int directions_at(const solver *self) {
    return 2 * self->block;
}

static int64_t small_size(const solver *self) {
    return (int64_t)self->stride * self->stride;
}

static void run_part(void *argument, int64_t part, int worker) {
    const solver *self = argument;
    int64_t end = self->size * (part + 1) / PARTS;
    double *sums = self->sums + part * small_size(self);
    memset(sums, 0, sizeof(double) * (size_t)small_size(self));
    for (int64_t first = self->size * part / PARTS; first < end; first += CHUNK)
        self->step(self, first, (int)RT_MIN(CHUNK, end - first), sums,
                   self->chunks + (int64_t)worker * CHUNK * self->stride);
}

/* Leaves the total of the steps' sums at the start of `sums`. */
static retino_status for_all_rows(retino_context *context, solver *self,
                                  void (*step)(const solver *, int64_t, int, double *, double *)) {
    self->step = step;
    RT_CHECK(rt_parallel(context, PARTS, run_part, self));
    for (int part = 1; part < PARTS; part++)
        cblas_daxpy((int)small_size(self), 1, self->sums + part * small_size(self), 1, self->sums,
                    1);
    return RETINO_OK;
}

/* Adds the products of the directions in `of` with the whole basis, as block x stride. */
static void add_products(const solver *self, const double *of, int64_t first, int rows,
                         double *sums) {
    int stride = self->stride;
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, self->block, stride, rows, 1,
                of + first * stride + directions_at(self), stride, self->basis + first * stride,
                stride, 1, sums, stride);
}

/* Sets `count` columns of the rows, from `at` on, to the mixtures in `turn`: count x stride. */
static void mix(const solver *self, double *rows, int height, int at, int count, double *chunk) {
    int64_t stride = self->stride;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, height, count, (int)stride, 1, rows,
                (int)stride, self->turn, (int)stride, 0, chunk, count);
    for (int64_t row = 0; row < height; row++)
        memcpy(rows + row * stride + at, chunk + row * count, sizeof(double) * (size_t)count);
}

/* Also sums each direction times its residual, in the row after the products. */
static void measure_directions(const solver *self, int64_t first, int rows, double *sums,
                               double *chunk) { // NOLINT(readability-non-const-parameter)
    (void)chunk;
    add_products(self, self->basis, first, rows, sums);
    for (int64_t row = first; row < first + rows; row++)
        for (int64_t i = 0, at = row * self->stride + directions_at(self); i < self->block; i++)
            sums[(int64_t)self->block * self->stride + i] +=
                self->basis[at + i] * self->images[at + i];
}

static void mix_directions(const solver *self, int64_t first, int rows, double *sums,
                           double *chunk) {
    mix(self, self->basis + first * self->stride, rows, directions_at(self), self->block, chunk);
    add_products(self, self->basis, first, rows, sums);
}

static void multiply_directions(const solver *self, int64_t first, int rows, double *sums,
                                double *chunk) { // NOLINT(readability-non-const-parameter)
    (void)chunk;
    const rt_csr *matrix = self->problem->matrix;
    for (int64_t row = first; row < first + rows; row++) {
        for (int at = directions_at(self); at < 3 * self->block; at += RT_ROUGH_WIDTH) {
            double sum[RT_ROUGH_WIDTH] = {0};
            for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++) {
                const double *from = self->basis + (int64_t)matrix->index[i] * self->stride + at;
                for (int lane = 0; lane < RT_ROUGH_WIDTH; lane++)
                    sum[lane] += matrix->value[i] * from[lane];
            }
            memcpy(self->images + row * self->stride + at, sum, sizeof sum);
        }
    }
    add_products(self, self->images, first, rows, sums);
}

/* The residuals take the place of the directions' images. */
static void advance(const solver *self, int64_t first, int rows,
                    double *sums, // NOLINT(readability-non-const-parameter)
                    double *chunk) {
    (void)sums;
    double *basis = self->basis + first * self->stride,
           *images = self->images + first * self->stride;
    mix(self, basis, rows, 0, 2 * self->block, chunk);
    mix(self, images, rows, 0, 2 * self->block, chunk);
    for (int row = 0; row < rows; row++, basis += self->stride, images += self->stride)
        for (int i = 0; i < self->block; i++)
            images[directions_at(self) + i] = images[i] - self->values[i] * basis[i];
}

/* From the directions' products, sets the mixtures that leave them orthonormal, and orthogonal to
 * the rest. One that rounding has swallowed comes out short, which a second pass mends. */
static retino_status plan_directions(retino_context *context, const solver *self) {
    int64_t block = self->block, stride = self->stride, at = directions_at(self);
    const double *products = self->sums;
    double *gram = self->small, *lengths = gram + block * block, *spread = lengths + block;
    for (int64_t i = 0; i < block; i++)
        lengths[i] = sqrt(products[i * stride + at + i]) + 1e-150;
    for (int64_t i = 0; i < block * block; i++) {
        const double *a = products + i / block * stride, *b = products + i % block * stride;
        gram[i] =
            (a[at + i % block] - cblas_ddot((int)at, a, 1, b, 1) - a[3 * block] * b[3 * block]) /
            (lengths[i / block] * lengths[i % block]);
    }
    RT_CHECK(rt_dense_eigenpairs(context, (int)block, gram, spread));
    memset(self->turn, 0, sizeof(double) * (size_t)(block * stride));
    for (int64_t i = 0; i < block * block; i++) {
        double *mixture = self->turn + i / block * stride;
        const double *own = products + i % block * stride;
        double share = gram[i] / lengths[i % block] / sqrt(fmax(spread[i / block], 1e-14));
        cblas_daxpy((int)at, -share, own, 1, mixture, 1);
        mixture[at + i % block] = share;
        mixture[3 * block] -= share * own[3 * block];
    }
    return RETINO_OK;
}

/* Rayleigh-Ritz over the last `blocks` blocks. Sets the mixtures for the next X and P, and leaves
 * the matrix as they see it in `projected`, negated so that its order is rising. */
static retino_status plan_step(retino_context *context, const solver *self, int blocks) {
    int64_t block = self->block, stride = self->stride, size = 3 * block;
    double *projected = self->projected, *vectors = self->small, *steps = self->sums;
    for (int64_t i = 0; i < block * size; i++) {
        int64_t row = directions_at(self) + i / size, column = i % size;
        projected[row * size + column] = projected[column * size + row] =
            -self->sums[i / size * stride + column];
    }
    /* A block that is still empty is kept out by a value beyond all others. */
    for (int64_t i = block * (blocks - 1); i < 2 * block; i++)
        projected[i * size + i] =
            -2 * cblas_dasum((int)(block * size), projected + 2 * block * size, 1) -
            2 * self->values[block - 1];
    memcpy(vectors, projected, sizeof(double) * (size_t)(size * size));
    RT_CHECK(rt_dense_eigenpairs(context, (int)size, vectors, self->values));
    memset(self->turn, 0, sizeof(double) * (size_t)small_size(self));
    memset(projected, 0, sizeof(double) * (size_t)(size * size));
    for (int64_t i = 0; i < block; i++) {
        memcpy(self->turn + i * stride, vectors + i * size, sizeof(double) * (size_t)size);
        projected[i * size + i] = self->values[i];
    }
    /* P spans what the old X has of the other Ritz vectors. */
    int64_t others = (blocks - 1) * block;
    if (others > 0) {
        double *factors = steps + others * block, *work = factors + block;
        for (int64_t i = 0; i < others * block; i++)
            steps[i] = vectors[(block + i % others) * size + i / others];
        LAPACKE_dgeqr2_work(LAPACK_COL_MAJOR, (int)others, (int)block, steps, (int)others, factors,
                            work);
        LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, (int)others, (int)block, (int)block, steps,
                            (int)others, factors, work, (int)block);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)block, (int)size, (int)others,
                    1, steps, (int)others, vectors + block * size, (int)size, 0,
                    self->turn + block * stride, (int)stride);
    }
    for (int64_t a = 0; a < block; a++)
        for (int64_t i = 0; i < others * block; i++)
            projected[(block + a) * size + block + i / others] +=
                steps[a * others + i % others] * self->values[block + i % others] * steps[i];
    cblas_dscal((int)size, -1, self->values, 1);
    return RETINO_OK;
}

static bool is_settled(const solver *self) {
    const double *gains = self->sums + (int64_t)self->block * self->stride;
    for (int i = 0; i < self->problem->count; i++)
        if (!(gains[i] <=
              SETTLED * self->values[self->block - 1] + ROUNDING * self->problem->shift))
            return false;
    return true;
}

static retino_status iterate(retino_context *context, solver *self) {
    for (int step = 0; step < MOST_STEPS; step++) {
        RT_CHECK(rt_progress(context, "eigenvectors", -1));
        for (int at = directions_at(self); at < 3 * self->block; at += RT_ROUGH_WIDTH)
            rt_solve_roughly(&self->factor, self->images + at, self->basis + at, self->stride);
        RT_CHECK(for_all_rows(context, self, measure_directions));
        if (step > 0 && is_settled(self))
            return RETINO_OK;
        for (int pass = 0; pass < 2; pass++) {
            RT_CHECK(plan_directions(context, self));
            RT_CHECK(for_all_rows(context, self, mix_directions));
        }
        RT_CHECK(for_all_rows(context, self, multiply_directions));
        RT_CHECK(plan_step(context, self, RT_MIN(step + 1, 3)));
        RT_CHECK(for_all_rows(context, self, advance));
    }
    return RT_FAIL(context, RETINO_NOT_CONVERGED, "the eigenvectors did not settle in %d steps",
                   MOST_STEPS);
}

retino_status rt_lobpcg(retino_context *context, const rt_low_problem *problem, double *values,
                        double *vectors) {
    retino_status status;
    rt_arena arena = {0};
    int size = problem->matrix->size, count = problem->count;
    int block = (int)rt_ceil_div(count + SPARE_VECTORS, RT_ROUGH_WIDTH) * RT_ROUGH_WIDTH;
    solver self = {problem, .size = size, .block = block, .stride = 3 * block + 1};
    int64_t stride = self.stride;
    self.basis = RT_NEW_2D(context, &arena, double, size, stride);
    self.images = RT_NEW_2D(context, &arena, double, size, stride);
    self.values = RT_NEW(context, &arena, double, stride);
    self.projected = RT_NEW(context, &arena, double, small_size(&self));
    self.turn = RT_NEW(context, &arena, double, small_size(&self));
    self.small = RT_NEW(context, &arena, double, small_size(&self));
    self.sums = RT_NEW_2D(context, &arena, double, PARTS, small_size(&self));
    self.chunks = RT_NEW_2D(context, &arena, double, context->threads, CHUNK *stride);
    rt_blas_hold();
    RT_TRY(rt_factor_roughly(context, &arena, problem->matrix, problem->roughness, &self.factor));
    rt_random random = rt_random_stream(0, 0);
    for (int64_t row = 0; row < size; row++) {
        self.basis[(row + 1) * stride - 1] = problem->null[row];
        for (int i = 0; i < block; i++)
            self.images[row * stride + directions_at(&self) + i] =
                rt_random_between(&random, -1, 1);
    }
    RT_TRY(iterate(context, &self));
    for (int i = 0; i < count; i++) {
        values[i] = self.values[i] - problem->shift;
        cblas_dcopy(size, self.basis + i, (int)stride, vectors + i, count);
    }
cleanup:
    rt_blas_release();
    rt_buffer_free(&self.factor.entries);
    rt_arena_free(&arena);
    return status;
}
