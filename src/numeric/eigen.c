/* Block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon, 2000).
 * A block finds repeated eigenvalues, such as a square grid's first two, which ARPACK's single
 * vector meets only by rounding. It also reads a large matrix once for many vectors, and keeps no
 * global state. */
#include "numeric/eigen.h"

#include "core/blas.h"
#include "core/random.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

#define BLOCKS_PER_CYCLE 8
#define MOST_STEPS 2000
#define VALUE_TOLERANCE 1e-4 /* a value's error goes as the square of its residual */

typedef struct krylov {
    int size, block, capacity, used;
    double *basis, *images;  /* capacity x size: orthonormal vectors, and the operator on each */
    double *projected;       /* capacity x capacity: basis . images */
    double *rotation, *ritz; /* its eigenvectors and values */
    double *vectors;         /* 2 block x size */
    double *spare;           /* block x size */
    double *overlap;
    rt_random random;
} krylov;

double rt_fix_sign(double *vector, int64_t size, int64_t stride) {
    int64_t largest = 0;
    for (int64_t i = stride; i < size * stride; i += stride)
        if (fabs(vector[i]) > fabs(vector[largest]))
            largest = i;
    double sign = vector[largest] < 0 ? -1 : 1;
    for (int64_t i = 0; i < size * stride; i += stride)
        vector[i] *= sign;
    return sign;
}

retino_status rt_dense_eigenpairs(retino_context *context, int size, double *matrix,
                                  double *values) {
    RT_CHECK(rt_blas_reserve(context));
    /* LAPACK sorts upwards, so it gets the negated matrix. */
    for (int64_t i = 0; i < (int64_t)size * size; i++)
        matrix[i] = -matrix[i];
    rt_blas_hold();
    int info = LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', size, matrix, size, values);
    rt_blas_release();
    if (info != 0)
        return RT_FAIL(context, RETINO_NOT_CONVERGED, "the eigenvalue solver failed (LAPACK: %d)",
                       info);
    for (int i = 0; i < size; i++)
        values[i] = -values[i];
    return RETINO_OK;
}

static double *row_of(const krylov *space, double *rows, int row) {
    return rows + (int64_t)row * space->size;
}

/* Projects out the first `count` basis vectors, and returns the length that is left. */
static double project_out(krylov *space, double *vector, int count) {
    int size = space->size;
    if (count > 0) {
        cblas_dgemv(CblasRowMajor, CblasNoTrans, count, size, 1, space->basis, size, vector, 1, 0,
                    space->overlap, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, count, size, -1, space->basis, size, space->overlap,
                    1, 1, vector, 1);
    }
    return cblas_dnrm2(size, vector, 1);
}

/* Makes basis vector `row` orthonormal to those before it; a random one stands in when nothing is
 * left of it. It is projected again while that shortens it much (Daniel et al., 1976). */
static void orthonormalise(krylov *space, int row) {
    double *vector = row_of(space, space->basis, row);
    double length = cblas_dnrm2(space->size, vector, 1);
    for (int pass = 0;; pass++) {
        if (!(length > 1e-290) || pass % 4 == 3) {
            for (int i = 0; i < space->size; i++)
                vector[i] = rt_random_between(&space->random, -1, 1);
            length = cblas_dnrm2(space->size, vector, 1);
        }
        double before = length;
        length = project_out(space, vector, row);
        if (length > 0.5 * before)
            break;
    }
    cblas_dscal(space->size, 1 / length, vector, 1);
}

/* Appends the first `count` rows of `spare`. */
static retino_status extend(retino_context *context, const rt_operator *matrix, krylov *space,
                            int count) {
    int first = space->used, size = space->size;
    double *images = row_of(space, space->images, first);
    memcpy(row_of(space, space->basis, first), space->spare, sizeof(double) * count * size);
    for (; space->used < first + count; space->used++)
        orthonormalise(space, space->used);
    RT_CHECK(
        matrix->apply(context, matrix->self, row_of(space, space->basis, first), count, images));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, space->used, size, 1, images, size,
                space->basis, size, 0, space->projected + (int64_t)first * space->capacity,
                space->capacity);
    return RETINO_OK;
}

static void rotate(const krylov *space, int count, const double *rows, double *out) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, space->size, space->used, 1,
                space->rotation, space->used, rows, space->size, 0, out, space->size);
}

/* Leaves the best block of Ritz vectors in `vectors`, and their residuals in `spare`. */
static retino_status extract(retino_context *context, krylov *space) {
    for (int64_t row = 0; row < space->used; row++)
        memcpy(space->rotation + row * space->used, space->projected + row * space->capacity,
               sizeof(double) * space->used);
    RT_CHECK(rt_dense_eigenpairs(context, space->used, space->rotation, space->ritz));
    rotate(space, space->block, space->basis, space->vectors);
    rotate(space, space->block, space->images, space->spare);
    for (int i = 0; i < space->block; i++)
        cblas_daxpy(space->size, -space->ritz[i], row_of(space, space->vectors, i), 1,
                    row_of(space, space->spare, i), 1);
    return RETINO_OK;
}

static double worst_residual(const krylov *space, int count) {
    double norm = fmax(fabs(space->ritz[0]), fabs(space->ritz[space->used - 1])), worst = 0;
    for (int i = 0; i < count; i++)
        worst = fmax(worst, cblas_dnrm2(space->size, row_of(space, space->spare, i), 1));
    return norm > 0 ? worst / norm : 0;
}

static void restart(krylov *space) {
    int kept = 2 * space->block;
    size_t bytes = sizeof(double) * kept * space->size;
    rotate(space, kept, space->basis, space->vectors);
    memcpy(space->basis, space->vectors, bytes);
    rotate(space, kept, space->images, space->vectors);
    memcpy(space->images, space->vectors, bytes);
    memset(space->projected, 0, sizeof(double) * space->capacity * space->capacity);
    for (int64_t i = 0; i < kept; i++)
        space->projected[i * space->capacity + i] = space->ritz[i];
    space->used = kept;
}

static retino_status iterate(retino_context *context, const rt_operator *matrix,
                             rt_eigen_request request, krylov *space) {
    int most_steps = request.most_steps ? request.most_steps : MOST_STEPS;
    for (int step = 0; step < most_steps; step++) {
        RT_CHECK(rt_poll(context));
        RT_CHECK(extend(context, matrix, space, RT_MIN(space->block, space->size - space->used)));
        RT_CHECK(extract(context, space));
        if (space->used == space->size ||
            (worst_residual(space, request.precise) <= request.tolerance &&
             worst_residual(space, request.count) <= fmax(request.tolerance, VALUE_TOLERANCE)))
            return RETINO_OK;
        if (space->capacity < space->size && space->used + space->block > space->capacity)
            restart(space);
    }
    return RT_FAIL(context, RETINO_NOT_CONVERGED,
                   "the eigenvectors did not settle in %d steps (residual %.1e)", most_steps,
                   worst_residual(space, request.count));
}

retino_status rt_leading_eigenpairs(retino_context *context, const rt_operator *matrix,
                                    rt_eigen_request request, double *values, double *vectors) {
    RT_CHECK(rt_blas_reserve(context));
    retino_status status;
    rt_arena arena = {0};
    int size = (int)matrix->size, block = RT_MIN((request.count + 5) / 4 * 4, size);
    int capacity = RT_MIN(BLOCKS_PER_CYCLE * block, size);
    krylov space = {.size = size,
                    .block = block,
                    .capacity = capacity,
                    .basis = RT_NEW_2D(context, &arena, double, capacity, size),
                    .images = RT_NEW_2D(context, &arena, double, capacity, size),
                    .projected = RT_NEW_2D(context, &arena, double, capacity, capacity),
                    .rotation = RT_NEW_2D(context, &arena, double, capacity, capacity),
                    .ritz = RT_NEW(context, &arena, double, capacity),
                    .vectors = RT_NEW_2D(context, &arena, double, 2 * (int64_t)block, size),
                    .spare = RT_NEW_2D(context, &arena, double, block, size),
                    .overlap = RT_NEW(context, &arena, double, capacity)};
    rt_blas_hold();
    RT_TRY(arena.status);
    RT_TRY(iterate(context, matrix, request, &space));
    memcpy(values, space.ritz, sizeof(double) * request.count);
    memcpy(vectors, space.vectors, sizeof(double) * request.count * size);
    for (int i = 0; i < request.count; i++)
        rt_fix_sign(row_of(&space, vectors, i), size, 1);
cleanup:
    rt_blas_release();
    rt_arena_free(&arena);
    return status;
}
