#include "numeric/buckets/projection.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/random.h"

#include <lapacke.h>

enum {
    BAND = 256,
    SAMPLED_BANDS = 8,
    WIDTH = RT_PROJECTED_DIMS,
    QR_WORK = 64 * WIDTH
};

typedef struct projector {
    const rt_vectors *vectors;
    const float *basis;
    float *bands; /* one for each worker */
    float *projected, *sums;
} projector;

static void read_sampled(const rt_vectors *vectors, int64_t first, int64_t count, float *rows) {
    for (int64_t i = 0; i < count; i++)
        vectors->read(vectors->self,
                      (int32_t)(rt_hash(2, (uint64_t)(first + i)) % (uint64_t)vectors->count),
                      rows + i * vectors->dims);
}

static void multiply(const projector *self, const float *rows, int count, float *projected) {
    int dims = (int)self->vectors->dims;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, WIDTH, dims, 1, rows, dims,
                self->basis, dims, 0, projected, WIDTH);
}

static void scatter_band(void *argument, int64_t band, int worker) {
    const projector *self = argument;
    int64_t dims = self->vectors->dims;
    float *rows = self->bands + (int64_t)worker * BAND * dims;
    float *projected = self->projected + band * BAND * WIDTH;
    read_sampled(self->vectors, band * BAND, BAND, rows);
    multiply(self, rows, BAND, projected);
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, WIDTH, (int)dims, BAND, 1, projected,
                WIDTH, rows, (int)dims, 0, self->sums + band * WIDTH * dims, (int)dims);
}

/* Householder's method gives orthonormal rows even where the given ones span less. */
static void orthonormalise(float *basis, int dims) {
    float factors[WIDTH], work[QR_WORK];
    LAPACKE_sgeqrf_work(LAPACK_COL_MAJOR, dims, WIDTH, basis, dims, factors, work, QR_WORK);
    LAPACKE_sorgqr_work(LAPACK_COL_MAJOR, dims, WIDTH, WIDTH, basis, dims, factors, work, QR_WORK);
}

retino_status rt_find_basis(retino_context *context, const rt_vectors *vectors, float *basis) {
    RT_CHECK(rt_blas_reserve(context));
    retino_status status;
    rt_arena arena = {0};
    int64_t dims = vectors->dims, size = WIDTH * dims;
    projector self = {vectors, basis,
                      RT_NEW_2D(context, &arena, float, context->threads, BAND *dims),
                      RT_NEW_2D(context, &arena, float, SAMPLED_BANDS, (int64_t)BAND *WIDTH),
                      RT_NEW_2D(context, &arena, float, SAMPLED_BANDS, size)};
    rt_blas_hold();
    RT_TRY(arena.status);
    read_sampled(vectors, 0, WIDTH, basis);
    orthonormalise(basis, (int)dims);
    RT_TRY(rt_parallel(context, SAMPLED_BANDS, scatter_band, &self));
    memset(basis, 0, sizeof *basis * (size_t)size);
    for (int64_t band = 0; band < SAMPLED_BANDS; band++)
        for (int64_t i = 0; i < size; i++)
            basis[i] += self.sums[band * size + i];
    orthonormalise(basis, (int)dims);
cleanup:
    rt_blas_release();
    rt_arena_free(&arena);
    return status;
}

static void project_band(void *argument, int64_t band, int worker) {
    const projector *self = argument;
    const rt_vectors *vectors = self->vectors;
    int64_t first = band * BAND, count = RT_MIN(BAND, vectors->count - first);
    float *rows = self->bands + (int64_t)worker * BAND * vectors->dims;
    for (int64_t i = 0; i < count; i++)
        vectors->read(vectors->self, (int32_t)(first + i), rows + i * vectors->dims);
    multiply(self, rows, (int)count, self->projected + first * WIDTH);
}

retino_status rt_project(retino_context *context, const rt_vectors *vectors, const float *basis,
                         float *projected) {
    RT_CHECK(rt_blas_reserve(context));
    rt_arena arena = {0};
    projector self = {vectors, basis,
                      RT_NEW_2D(context, &arena, float, context->threads, BAND * vectors->dims)};
    self.projected = projected;
    retino_status status = arena.status;
    if (status == RETINO_OK)
        status = rt_parallel(context, rt_ceil_div(vectors->count, BAND), project_band, &self);
    rt_arena_free(&arena);
    return status;
}
