#include "layout/views/band.h"

#include "core/blas.h"
#include "core/pool.h"

enum {
    ENOUGH_ROWS =
        4096,   /* leave a correlation an error of 0.016, so further stretches are skipped */
    WAVES = 64, /* per task */
    LAGS = 3,   /* a tone can have no correlation at any one */
    TESTED_ROWS = 512
};

#define ORDERED 0.05 /* the least correlation at one of those lags, beyond what chance gives */

#define TAPERED 0.125 /* of a stretch, at each end */

/* Wave k of a stretch of n rows has k / 2n cycles per row. The constant one is left out. */
typedef struct waves {
    int64_t first, count, rows;
} waves;

static waves waves_in(const rt_time_sample *stretches, int64_t first_row, rt_view view) {
    int64_t rows = RT_MIN(stretches->row_count - first_row, RT_STRETCH_ROWS);
    int64_t first = (int64_t)(view.low * 2 * (double)rows) + 1;
    int64_t last = RT_MIN((int64_t)(view.high * 2 * (double)rows), rows - 1);
    return (waves){first, RT_MAX(last - first + 1, 0), rows};
}

int64_t rt_count_band_rows(const rt_time_sample *stretches, rt_view view) {
    int64_t count = 0;
    for (int64_t row = 0; row < stretches->row_count; row += RT_STRETCH_ROWS)
        count += waves_in(stretches, row, view).count;
    return count;
}

typedef struct transform {
    waves band;
    int64_t columns;
    float *cosines; /* of a whole turn, in 4 x rows steps */
    float *values, *out;
    float *basis; /* WAVES x RT_STRETCH_ROWS per worker */
} transform;

static void transform_waves(void *argument, int64_t task, int worker) {
    const transform *job = argument;
    int64_t rows = job->band.rows, first = task * WAVES,
            count = RT_MIN(WAVES, job->band.count - first);
    float *basis = job->basis + (int64_t)worker * WAVES * RT_STRETCH_ROWS;
    for (int64_t i = 0; i < count; i++) {
        int64_t wave = job->band.first + first + i, angle = wave;
        for (int64_t row = 0; row < rows; row++) {
            basis[i * rows + row] = job->cosines[angle];
            angle += 2 * wave;
            angle -= angle >= 4 * rows ? 4 * rows : 0;
        }
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)job->columns, (int)rows,
                1, basis, (int)rows, job->values, (int)job->columns, 0,
                job->out + first * job->columns, (int)job->columns);
}

/* Tukey's window keeps loud hum from leaking into the frequencies around it. A drift would leak
 * through the window instead, so a straight line is taken out first. */
static void taper(float *values, int64_t rows, int64_t columns, double *level, double *slope) {
    double middle = (double)(rows - 1) / 2, count = (double)rows;
    for (int64_t a = 0; a < columns; a++)
        level[a] = slope[a] = 0;
    for (int64_t row = 0; row < rows; row++) {
        double share = ((double)row - middle) * 12 / fmax(count * (count * count - 1), 1);
        for (int64_t a = 0; a < columns; a++) {
            level[a] += values[row * columns + a] / count;
            slope[a] += values[row * columns + a] * share;
        }
    }
    for (int64_t row = 0; row < rows; row++) {
        double time = (double)row - middle, inwards = (count / 2 - fabs(time)) / (TAPERED * count);
        double weight = (1 - cos(M_PI * fmin(inwards, 1))) / 2;
        for (int64_t a = 0; a < columns; a++)
            values[row * columns + a] =
                (float)(weight * (values[row * columns + a] - level[a] - slope[a] * time));
    }
}

retino_status rt_see_band(retino_context *context, const rt_value_reader *reader,
                          const rt_time_sample *stretches, rt_view view, rt_seen *seen) {
    retino_status status;
    rt_arena arena = {0};
    int64_t columns = reader->plain->count, rows = 0, all = rt_count_band_rows(stretches, view);
    int64_t step = RT_MAX(all / ENOUGH_ROWS, 1) * RT_STRETCH_ROWS, most = 0;
    for (int64_t first = 0; first < stretches->row_count; first += step)
        most += waves_in(stretches, first, view).count;
    float *band = RT_NEW_2D(context, &arena, float, most, columns);
    double *sums = RT_NEW_2D(context, &arena, double, 2, columns);
    transform job = {.columns = columns,
                     .cosines = RT_NEW_2D(context, &arena, float, 4, RT_STRETCH_ROWS),
                     .values = RT_NEW_2D(context, &arena, float,
                                         RT_MIN(RT_STRETCH_ROWS, stretches->row_count), columns),
                     .basis = RT_NEW_2D(context, &arena, float, context->threads,
                                        (int64_t)WAVES *RT_STRETCH_ROWS)};
    RT_TRY(arena.status);
    for (int64_t first = 0; first < stretches->row_count; first += step, rows += job.band.count) {
        job.band = waves_in(stretches, first, view);
        job.out = band + rows * columns;
        for (int64_t angle = 0; angle < 4 * job.band.rows; angle++)
            job.cosines[angle] = (float)cos(M_PI_2 * (double)angle / (double)job.band.rows);
        for (int64_t row = 0; row < job.band.rows; row++)
            rt_read_values(reader, rt_stretch_row(stretches, first + row),
                           job.values + row * columns);
        taper(job.values, job.band.rows, columns, sums, sums + columns);
        RT_TRY(rt_parallel_stage(context, "filtering", rt_ceil_div(job.band.count, WAVES),
                                 transform_waves, &job));
    }
    RT_TRY(rt_calm(context, (rt_rows){band, rows, columns}));
    status = rt_gather_values(context, reader->plain, band, rows, false, seen);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_test_order(retino_context *context, const rt_correlations *plain,
                            const rt_time_sample *stretches, bool *is_ordered) {
    retino_status status;
    rt_arena arena = {0};
    rt_value_reader reader;
    int64_t columns = plain->count, rows = RT_MIN(stretches->row_count, TESTED_ROWS);
    float *values = RT_NEW_2D(context, &arena, float, rows, columns);
    RT_TRY(rt_new_value_reader(context, &arena, plain, false, &reader));
    double products[LAGS + 1] = {1e-30};
    for (int64_t row = 0; row < rows; row++)
        rt_read_values(&reader, rt_stretch_row(stretches, row), values + row * columns);
    *is_ordered = false;
    for (int64_t lag = 0; lag <= LAGS; lag++) {
        for (int64_t i = lag * columns; i < rows * columns; i++)
            products[lag] += (double)values[i] * values[i - lag * columns];
        *is_ordered |=
            lag > 0 && fabs(products[lag]) > (ORDERED + 2 / sqrt((double)rows + 1)) * products[0];
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
