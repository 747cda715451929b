#include "layout/views/waves.h"

#include "core/blas.h"

#include <string.h>

#define SILENCE 1e-10F /* Of a column's variance. It keeps the logarithm of a pause finite. */
enum {
    MOST_FRAMES = 512 /* So many leave the coherence at one frequency an error of 0.04. */
};

static double hann(double share) {
    return (1 - cos(2 * M_PI * share)) / 2;
}

static float or_zero(float value) {
    return isnan(value) ? 0 : value;
}

/* The Hilbert transform is a filter whose taps are 2 / (pi k) at the odd lags k. */
retino_status rt_take_envelopes(retino_context *context, rt_arena *arena, rt_rows *table) {
    int64_t columns = table->columns;
    float *envelopes = RT_NEW_2D(context, arena, float, table->rows, columns);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < table->rows; row++) {
        float *out = envelopes + row * columns;
        for (int lag = 1; lag < RT_FRAME_ROWS / 2; lag += 2) {
            float tap = (float)(hann(0.5 + (double)lag / RT_FRAME_ROWS) * M_2_PI / lag);
            const float *before = table->values + RT_MAX(row - lag, 0) * columns,
                        *after = table->values + RT_MIN(row + lag, table->rows - 1) * columns;
            for (int64_t a = 0; a < columns; a++)
                out[a] += tap * or_zero(before[a] - after[a]);
        }
        const float *own = table->values + row * columns;
        for (int64_t a = 0; a < columns; a++)
            out[a] = logf(own[a] * own[a] + out[a] * out[a] + SILENCE);
    }
    table->values = envelopes;
    return RETINO_OK;
}

/* Each frame gives a row of real parts and then one of imaginary parts. Frames lie evenly over the
 * table, and overlap by half at most. */
static void transform_frames(rt_rows table, int frequency, rt_rows spectra) {
    int64_t frames = spectra.rows, columns = table.columns;
    float wave[2][RT_FRAME_ROWS];
    for (int i = 0; i < RT_FRAME_ROWS; i++) {
        double share = (double)i / RT_FRAME_ROWS, angle = 2 * M_PI * frequency * share;
        wave[0][i] = (float)(hann(share) * cos(angle));
        wave[1][i] = (float)(hann(share) * sin(angle));
    }
    for (int64_t frame = 0; frame < frames; frame++)
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasTrans, (int)columns, 2, RT_FRAME_ROWS, 1,
                    table.values + frame * (table.rows - RT_FRAME_ROWS) / frames * columns,
                    (int)columns, wave[0], RT_FRAME_ROWS, 0, spectra.values + frame * 2 * columns,
                    2);
}

static void add_squared_coherence(rt_rows spectra, float *products, double *sums) {
    int64_t count = spectra.columns / 2;
    cblas_cherk(CblasRowMajor, CblasLower, CblasConjTrans, (int)count, (int)spectra.rows, 1,
                spectra.values, (int)count, 0, products, (int)count);
    for (int64_t a = 0; a < count; a++) {
        for (int64_t b = 0; b <= a; b++) {
            const float *own = products + 2 * (a * count + b);
            double powers = (double)products[2 * a * (count + 1)] * products[2 * b * (count + 1)];
            sums[a * count + b] += (own[0] * own[0] + own[1] * own[1]) / (powers + 1e-30);
        }
    }
}

retino_status rt_see_coherence(retino_context *context, const rt_correlations *plain, rt_rows table,
                               rt_seen *seen) {
    retino_status status;
    rt_arena arena = {0};
    int64_t count = table.columns, frames = RT_MIN(2 * table.rows / RT_FRAME_ROWS - 1, MOST_FRAMES);
    rt_rows spectra = {RT_NEW_2D(context, &arena, float, frames, 2 * count), frames, 2 * count};
    float *products = RT_NEW_2D(context, &arena, float, count, 2 * count);
    double *coherence = RT_NEW_2D(context, &arena, double, count, count);
    rt_blas_hold();
    RT_TRY(arena.status);
    for (int64_t i = 0; i < table.rows * count; i++)
        table.values[i] = or_zero(table.values[i]);
    /* The window lets a constant into the lowest frequency, so that one is left out. */
    for (int frequency = 2; frequency < RT_FRAME_ROWS / 2; frequency++) {
        RT_TRY(rt_poll(context));
        transform_frames(table, frequency, spectra);
        RT_TRY(rt_calm(context, spectra));
        add_squared_coherence(spectra, products, coherence);
    }
    for (int64_t a = 0; a < count; a++)
        for (int64_t b = 0; b <= a; b++)
            coherence[a * count + b] = coherence[b * count + a] = sqrt(coherence[a * count + b]);
    RT_TRY(rt_gather_values(context, plain, table.values, RT_MIN(table.rows, RT_SAMPLE_ROWS), true,
                            seen));
    status = rt_set_correlations(context, plain, coherence, frames, seen);
cleanup:
    rt_blas_release();
    rt_arena_free(&arena);
    return status;
}
