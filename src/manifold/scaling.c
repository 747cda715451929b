#include "manifold/scaling.h"

#include "core/blas.h"
#include "core/pool.h"
#include "numeric/eigen.h"

#include <math.h>
#include <string.h>

/* Where distances are floats, smaller residuals and eigenvalues than these are only rounding. */
#define TOLERANCE 1e-7
#define LEAST_EIGENVALUE 1e-6
#define FINER_FOR_DOUBLES 1e-5

enum {
    LEAST_FOR_FLOATS = 5000,
    STEPS_IN_FLOATS = 30, /* after which their rounding is taken to be in the way */
    TILE = 128,
    PARTS = 16 /* of the tiles; fixed, so that the sums do not depend on the threads */
};

/* B = -J D^2 J / 2, where J subtracts the mean. Only the lower triangle of D is read, which halves
 * the traffic and makes B symmetric whatever the rounding of the paths was. */
typedef struct gram {
    rt_lengths distances;
    int64_t size;
    double *squares;         /* TILE x TILE per worker */
    rt_buffer centred, sums; /* count x size, and that per part */
    rt_buffer rounded;       /* the centred vectors, as floats */
    bool is_in_floats;
    int count;
    double *offsets;
} gram;

static void multiply_doubles(const gram *self, int64_t top, int64_t left, int height, int width,
                             double *squares, double *sums) {
    const double *in = self->centred.data;
    int size = (int)self->size;
    for (int64_t i = 0; i < height; i++) {
        int64_t at = (top + i) * size + left;
        const float *floats = self->distances.floats;
        const double *doubles = self->distances.doubles;
        for (int64_t ahead = TILE; doubles && ahead < (int64_t)2 * TILE && left < top; ahead += 8)
            __builtin_prefetch(doubles + at + ahead);
        for (int64_t j = 0; floats && j < width; j++)
            squares[i * TILE + j] = (double)floats[at + j] * floats[at + j];
        for (int64_t j = 0; doubles && j < width; j++)
            squares[i * TILE + j] = doubles[at + j] * doubles[at + j];
        if (left == top)
            memset(squares + i * TILE + i, 0, sizeof *squares * (size_t)(width - i));
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, self->count, height, width, -0.5,
                in + left, size, squares, TILE, 1, sums + top, size);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, self->count, width, height, -0.5,
                in + top, size, squares, TILE, 1, sums + left, size);
}

/* Twice as quick. The tiles add up in doubles, so their errors shrink as their number grows. */
static void multiply_floats(const gram *self, int64_t top, int64_t left, int height, int width,
                            float *squares, double *sums) {
    const float *in = self->rounded.data;
    float *products = squares + (int64_t)TILE * TILE;
    int size = (int)self->size;
    for (int64_t i = 0; i < height; i++) {
        const float *row = self->distances.floats + (top + i) * size + left;
        for (int64_t ahead = TILE; ahead < (int64_t)2 * TILE && left < top; ahead += 16)
            __builtin_prefetch(row + ahead);
        for (int64_t j = 0; j < width; j++)
            squares[i * TILE + j] = row[j] * row[j];
        if (left == top)
            memset(squares + i * TILE + i, 0, sizeof *squares * (size_t)(width - i));
    }
    for (int64_t done = 0; done < self->count; done += TILE) {
        int count = (int)RT_MIN(TILE, self->count - done);
        for (int is_turned = 0; is_turned < 2; is_turned++) {
            int64_t from = is_turned ? top : left, to = is_turned ? left : top;
            int length = is_turned ? width : height;
            cblas_sgemm(CblasRowMajor, CblasNoTrans, is_turned ? CblasNoTrans : CblasTrans, count,
                        length, is_turned ? height : width, -0.5F, in + done * size + from, size,
                        squares, TILE, 0, products, TILE);
            for (int64_t i = 0; i < count; i++)
                for (int64_t j = 0; j < length; j++)
                    sums[(done + i) * size + to + j] += products[i * TILE + j];
        }
    }
}

static void multiply_part(void *argument, int64_t part, int worker) {
    const gram *self = argument;
    double *squares = self->squares + (int64_t)worker * TILE * TILE;
    double *sums = (double *)self->sums.data + part * self->size * self->count;
    memset(sums, 0, sizeof(double) * (size_t)(self->size * self->count));
    for (int64_t top = part * TILE; top < self->size; top += (int64_t)PARTS * TILE) {
        for (int64_t left = 0; left <= top; left += TILE) {
            int height = (int)RT_MIN(TILE, self->size - top),
                width = (int)RT_MIN(TILE, self->size - left);
            if (self->is_in_floats)
                multiply_floats(self, top, left, height, width, (float *)squares, sums);
            else
                multiply_doubles(self, top, left, height, width, squares, sums);
        }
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
    RT_CHECK(rt_buffer_reserve(context, &self->rounded, count, self->size, sizeof(float)));
    for (int64_t i = 0; i < count * self->size; i++)
        ((float *)self->rounded.data)[i] = (float)((double *)self->centred.data)[i];
    self->count = count;
    int64_t parts = RT_MIN(PARTS, rt_ceil_div(self->size, TILE)), length = count * self->size;
    RT_CHECK(rt_buffer_reserve(context, &self->sums, parts, length, sizeof(double)));
    RT_CHECK(rt_parallel(context, parts, multiply_part, self));
    memset(out, 0, sizeof(double) * (size_t)length);
    for (int64_t part = 0; part < parts; part++)
        cblas_daxpy((int)length, 1, (double *)self->sums.data + part * length, 1, out, 1);
    centre_rows(out, count, self->size, out);
    return RETINO_OK;
}

retino_status rt_new_embedding(retino_context *context, rt_arena *arena, int32_t count, int dims,
                               int32_t anchors, rt_embedding *embedding) {
    int pairs = RT_MIN(RT_MAX(dims + 1, RT_SPECTRUM_LENGTH), anchors);
    *embedding = (rt_embedding){.count = count,
                                .dims = dims,
                                .points = RT_NEW_2D(context, arena, double, count, dims),
                                .spectrum_length = pairs,
                                .spectrum = RT_NEW(context, arena, double, pairs),
                                .anchors = anchors,
                                .offsets = RT_NEW(context, arena, double, anchors),
                                .pulls = RT_NEW_2D(context, arena, double, anchors, dims)};
    return arena->status;
}

static void average_squares(void *argument, int64_t row, int worker) {
    (void)worker;
    const gram *self = argument;
    int size = (int)self->size;
    int64_t at = row * size;
    const float *floats = self->distances.floats;
    const double *doubles = self->distances.doubles;
    self->offsets[row] = (doubles ? cblas_ddot(size, doubles + at, 1, doubles + at, 1)
                                  : cblas_dsdot(size, floats + at, 1, floats + at, 1)) /
                         size;
}

retino_status rt_classical_scaling(retino_context *context, rt_arena *arena, rt_lengths distances,
                                   int32_t count, int dims, rt_embedding *embedding) {
    RT_CHECK(rt_new_embedding(context, arena, count, dims, count, embedding));
    retino_status status;
    rt_arena scratch = {0};
    int pairs = embedding->spectrum_length, axes = RT_MIN(dims, pairs);
    double fineness = distances.doubles ? FINER_FOR_DOUBLES : 1;
    gram self = {.distances = distances,
                 .size = count,
                 .squares =
                     RT_NEW_2D(context, &scratch, double, context->threads, (int64_t)TILE *TILE),
                 .offsets = embedding->offsets};
    double *vectors = RT_NEW_2D(context, &scratch, double, pairs, count);
    RT_TRY(scratch.status);
    RT_TRY(rt_progress(context, "eigenvectors", -1));
    RT_TRY(rt_parallel(context, count, average_squares, &self));
    for (int32_t i = 0; i < count; i++)
        embedding->trace += embedding->offsets[i] / 2;
    const rt_operator matrix = {count, apply_gram, &self};
    rt_eigen_request request = {pairs, axes, fineness * TOLERANCE, STEPS_IN_FLOATS};
    self.is_in_floats = distances.floats && count >= LEAST_FOR_FLOATS;
    status = self.is_in_floats
                 ? rt_leading_eigenpairs(context, &matrix, request, embedding->spectrum, vectors)
                 : RETINO_NOT_CONVERGED;
    self.is_in_floats = false;
    request.most_steps = 0;
    if (status == RETINO_NOT_CONVERGED)
        status = rt_leading_eigenpairs(context, &matrix, request, embedding->spectrum, vectors);
    RT_TRY(status);
    centre_rows(vectors, pairs, count, vectors);
    for (int64_t axis = 0; axis < axes; axis++) {
        double value = embedding->spectrum[axis];
        if (value <= fineness * LEAST_EIGENVALUE * embedding->spectrum[0])
            break;
        for (int64_t i = 0; i < count; i++) {
            embedding->points[i * dims + axis] = sqrt(value) * vectors[axis * count + i];
            embedding->pulls[i * dims + axis] = -0.5 * vectors[axis * count + i] / sqrt(value);
        }
    }
cleanup:
    rt_buffer_free(&self.centred);
    rt_buffer_free(&self.rounded);
    rt_buffer_free(&self.sums);
    rt_arena_free(&scratch);
    return status;
}
