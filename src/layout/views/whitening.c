/* Partial whitening shrinks what many columns share, such as a far source or a common reference,
 * and keeps what only neighbours do. It takes an eigendecomposition, O(columns^3). */
#include "core/blas.h"
#include "layout/views/values.h"
#include "numeric/eigen.h"

/* Of the mean eigenvalue. Gaps can leave some below 0, and few rows many at 0. */
#define LEAST_EIGENVALUE 1e-9
#define FAINT_EIGENVALUE 1e-4 /* rows are not magnified further along such a direction */

/* Fills `out` with the correlations to a power. `vectors` has the eigenvectors in rows. */
static void raise_to(const double *vectors, const double *values, int64_t count, double power,
                     double least, double *scaled, double *out) {
    for (int64_t i = 0; i < count; i++) {
        double factor = pow(fmax(values[i], least), power);
        for (int64_t a = 0; a < count; a++)
            scaled[i * count + a] = factor * vectors[i * count + a];
    }
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)count, (int)count, (int)count, 1,
                scaled, (int)count, vectors, (int)count, 0, out, (int)count);
}

/* The search takes the signs of the sampled rows, so those are whitened too. */
static retino_status whiten_sample(retino_context *context, rt_arena *arena,
                                   const rt_correlations *before, const double *filter,
                                   rt_seen *seen) {
    int64_t count = before->count, rows = RT_MIN(before->moments->sample.count, RT_SAMPLE_ROWS);
    const void **sample = rt_row_sample_rows(context, arena, &before->moments->sample);
    float *values = RT_NEW_2D(context, arena, float, 2 * rows, count), *whitened;
    float *narrow = RT_NEW_2D(context, arena, float, count, count);
    rt_value_reader reader;
    RT_CHECK(rt_new_value_reader(context, arena, before, false, &reader));
    whitened = values + rows * count;
    for (int64_t i = 0; i < count * count; i++)
        narrow[i] = (float)filter[i];
    for (int64_t row = 0; row < rows; row++)
        rt_read_values(&reader, sample[row], values + row * count);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows, (int)count, (int)count, 1,
                values, (int)count, narrow, (int)count, 0, whitened, (int)count);
    return rt_gather_values(context, before, whitened, rows, true, seen);
}

retino_status rt_whiten(retino_context *context, const rt_correlations *before, double whitening,
                        rt_seen *seen) {
    retino_status status;
    rt_arena arena = {0};
    int64_t count = before->count;
    double *vectors = RT_NEW_2D(context, &arena, double, count, count);
    double *scaled = RT_NEW_2D(context, &arena, double, count, count);
    double *power = RT_NEW_2D(context, &arena, double, count, count);
    double *values = RT_NEW(context, &arena, double, count);
    rt_blas_hold();
    RT_TRY(arena.status);
    for (int32_t a = 0; a < count; a++)
        for (int32_t b = 0; b <= a; b++)
            vectors[a * count + b] = vectors[b * count + a] = rt_correlation(before, a, b);
    RT_TRY(rt_dense_eigenpairs(context, (int)count, vectors, values));
    raise_to(vectors, values, count, -whitening / 2, FAINT_EIGENVALUE, scaled, power);
    RT_TRY(whiten_sample(context, &arena, before, power, seen));
    raise_to(vectors, values, count, 1 - whitening, LEAST_EIGENVALUE, scaled, power);
    RT_TRY(rt_set_correlations(context, before, power, before->rows, seen));
    status = rt_correlate_seen(context, before, seen);
cleanup:
    rt_blas_release();
    rt_arena_free(&arena);
    return status;
}
