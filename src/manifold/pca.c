#include "manifold/pca.h"

#include "core/blas.h"
#include "core/pool.h"
#include "manifold/space.h"
#include "numeric/eigen.h"

#include <string.h>

#define BAND 256
#define PARTS 16 /* of the rows; fixed, so that the sums do not depend on the threads */

/* X' X, applied without being formed. */
typedef struct scatter {
    const double *values;
    int64_t rows, width;
    const double *in;
    int count;
    rt_buffer scores, sums; /* per part: BAND x count, and count x width */
} scatter;

static void multiply_part(void *argument, int64_t part, int worker) {
    (void)worker;
    const scatter *self = argument;
    int width = (int)self->width, count = self->count;
    double *scores = (double *)self->scores.data + part * BAND * count;
    double *sums = (double *)self->sums.data + part * count * width;
    for (int64_t top = part * BAND; top < self->rows; top += (int64_t)PARTS * BAND) {
        int height = (int)RT_MIN(BAND, self->rows - top);
        const double *band = self->values + top * width;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, height, count, width, 1, band, width,
                    self->in, width, 0, scores, count);
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, count, width, height, 1, scores, count,
                    band, width, top > part * BAND, sums, width);
    }
}

static retino_status apply_scatter(retino_context *context, void *argument, const double *in,
                                   int count, double *out) {
    scatter *self = argument;
    int64_t parts = RT_MIN(PARTS, rt_ceil_div(self->rows, BAND)), size = count * self->width;
    RT_CHECK(rt_buffer_reserve(context, &self->scores, parts * BAND, count, sizeof(double)));
    RT_CHECK(rt_buffer_reserve(context, &self->sums, parts, size, sizeof(double)));
    self->in = in;
    self->count = count;
    RT_CHECK(rt_parallel(context, parts, multiply_part, self));
    memset(out, 0, sizeof(double) * (size_t)size);
    for (int64_t part = 0; part < parts; part++)
        cblas_daxpy((int)size, 1, (double *)self->sums.data + part * size, 1, out, 1);
    return RETINO_OK;
}

static retino_status find_components(retino_context *context, rt_arena *arena, double *values,
                                     int32_t count, int64_t width, int dims, bool is_rough,
                                     rt_embedding *embedding) {
    retino_status status;
    scatter self = {.values = values, .rows = count, .width = width};
    RT_TRY(rt_new_embedding(context, arena, count, dims, (int32_t)width, embedding));
    if (is_rough)
        embedding->spectrum_length = RT_MIN(embedding->spectrum_length, dims);
    int pairs = embedding->spectrum_length;
    double *axes = RT_NEW_2D(context, arena, double, pairs, width);
    double *scores = RT_NEW(context, arena, double, count);
    RT_TRY(arena->status);
    rt_centre_points(values, count, width, embedding->offsets);
    for (int64_t row = 0; row < count; row++)
        embedding->trace +=
            cblas_ddot((int)width, values + row * width, 1, values + row * width, 1);
    RT_TRY(rt_progress(context, "eigenvectors", -1));
    RT_TRY(rt_leading_eigenpairs(
        context, &(rt_operator){width, apply_scatter, &self},
        (rt_eigen_request){pairs, RT_MIN(dims, pairs), is_rough ? 1e-4 : 1e-11},
        embedding->spectrum, axes));
    rt_blas_hold();
    for (int64_t axis = 0; axis < RT_MIN(dims, pairs); axis++) {
        if (embedding->spectrum[axis] <= 1e-13 * embedding->spectrum[0])
            break;
        cblas_dgemv(CblasRowMajor, CblasNoTrans, count, (int)width, 1, values, (int)width,
                    axes + axis * width, 1, 0, scores, 1);
        double sign = rt_fix_sign(scores, count, 1);
        cblas_dcopy(count, scores, 1, embedding->points + axis, dims);
        cblas_daxpy((int)width, sign, axes + axis * width, 1, embedding->pulls + axis, dims);
    }
    rt_blas_release();
cleanup:
    rt_buffer_free(&self.scores);
    rt_buffer_free(&self.sums);
    return status;
}

retino_status rt_principal_components(retino_context *context, rt_arena *arena, double *values,
                                      int32_t count, int64_t width, int dims,
                                      rt_embedding *embedding) {
    return find_components(context, arena, values, count, width, dims, false, embedding);
}

retino_status rt_rough_components(retino_context *context, rt_arena *arena, double *values,
                                  int32_t count, int64_t width, int dims, rt_embedding *embedding) {
    return find_components(context, arena, values, count, width, dims, true, embedding);
}
