#include "manifold/scaling.h"

#include "core/blas.h"
#include "core/pool.h"
#include "numeric/eigen.h"
#include "numeric/paths.h"

#include <math.h>

/* Distances are floats, so smaller residuals and eigenvalues than these are only rounding. */
#define TOLERANCE 1e-7
#define LEAST_EIGENVALUE 1e-6

enum {
    BAND = 96,  /* rows per task */
    DEPTH = 256 /* columns squared at a time, which stay in the cache */
};

/* B = -J D^2 J / 2, where J subtracts the mean. */
typedef struct gram {
    const float *distances;
    int64_t size;
    double *squares; /* BAND x DEPTH per worker */
    rt_buffer centred;
    int count;
    double *out;
} gram;

static void multiply_band(void *argument, int64_t band, int worker) {
    const gram *self = argument;
    int64_t top = band * BAND, height = RT_MIN(BAND, self->size - top);
    double *squares = self->squares + (int64_t)worker * BAND * DEPTH;
    for (int64_t left = 0; left < self->size; left += DEPTH) {
        int64_t width = RT_MIN(DEPTH, self->size - left);
        for (int64_t i = 0; i < height; i++) {
            const float *row = self->distances + (top + i) * self->size + left;
            for (int64_t j = 0; j < width; j++)
                squares[i * DEPTH + j] = (double)row[j] * row[j];
        }
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, self->count, (int)height, (int)width,
                    -0.5, (const double *)self->centred.data + left, (int)self->size, squares,
                    DEPTH, left ? 1 : 0, self->out + top, (int)self->size);
    }
}

static void centre_rows(const double *in, int count, int64_t size, double *out) {
    for (int row = 0; row < count; row++, in += size, out += size) {
        double sum = 0;
        for (int64_t i = 0; i < size; i++)
            sum += in[i];
        for (int64_t i = 0; i < size; i++)
            out[i] = in[i] - sum / (double)size;
    }
}

static retino_status apply_gram(retino_context *context, void *argument, const double *in,
                                int count, double *out) {
    gram *self = argument;
    RT_CHECK(rt_buffer_reserve(context, &self->centred, count, self->size, sizeof(double)));
    centre_rows(in, count, self->size, self->centred.data);
    self->count = count;
    self->out = out;
    RT_CHECK(rt_parallel(context, rt_ceil_div(self->size, BAND), multiply_band, self));
    centre_rows(out, count, self->size, out);
    return RETINO_OK;
}

retino_status rt_classical_scaling(retino_context *context, rt_arena *arena, const float *distances,
                                   int32_t count, int dims, rt_embedding *embedding) {
    retino_status status;
    rt_arena scratch = {0};
    int pairs = RT_MIN(RT_MAX(dims, RT_SPECTRUM_LENGTH), count), axes = RT_MIN(dims, pairs);
    *embedding = (rt_embedding){count, dims, RT_NEW_2D(context, arena, double, count, dims), pairs,
                                RT_NEW(context, arena, double, pairs)};
    gram self = {.distances = distances,
                 .size = count,
                 .squares =
                     RT_NEW_2D(context, &scratch, double, context->threads, (int64_t)BAND *DEPTH)};
    double *vectors = RT_NEW_2D(context, &scratch, double, pairs, count);
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    RT_TRY(rt_progress(context, "eigenvectors", -1));
    RT_TRY(rt_leading_eigenpairs(context, &(rt_operator){count, apply_gram, &self},
                                 (rt_eigen_request){pairs, axes, TOLERANCE}, embedding->spectrum,
                                 vectors));
    for (int64_t axis = 0; axis < axes; axis++) {
        double value = embedding->spectrum[axis];
        if (value <= LEAST_EIGENVALUE * embedding->spectrum[0])
            break;
        for (int64_t i = 0; i < count; i++)
            embedding->points[i * dims + axis] = sqrt(value) * vectors[axis * count + i];
    }
cleanup:
    rt_buffer_free(&self.centred);
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_isomap(retino_context *context, rt_arena *arena, const rt_graph *graph, int dims,
                        rt_embedding *embedding) {
    retino_status status;
    rt_arena scratch = {0};
    float *lengths = RT_NEW_2D(context, &scratch, float, graph->vertices, graph->vertices);
    RT_TRY(scratch.status);
    RT_TRY(rt_all_paths(context, graph, lengths));
    status = rt_classical_scaling(context, arena, lengths, graph->vertices, dims, embedding);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
