#include "stats/sketch.h"

#include "core/pool.h"

#define LEAST_COLUMNS 12000 /* for fewer, all pairs take no longer than a search that may fail */

typedef struct sketch_job {
    const rt_correlations *columns;
    const rt_byte_vectors *sketch;
    int8_t *rounded; /* NULL where the signals serve as they are */
    rt_byte_norm *norms;
    float *scratch; /* the rows, per worker */
} sketch_job;

bool rt_is_worth_sketching(const retino_moments *moments, int32_t columns) {
    return !moments->products && !moments->sparse && columns >= LEAST_COLUMNS &&
           moments->sample.count <= RT_LONGEST_BYTES;
}

static void round_signal(const sketch_job *job, int32_t a, float *values) {
    int64_t rows = job->columns->rows;
    int8_t *bytes = job->rounded + a * job->sketch->length;
    float reach = 1e-30F;
    rt_read_signal(&job->columns->signals, job->columns->slot[a], values);
    for (int64_t row = 0; row < rows; row++)
        reach = RT_MAX(reach, fabsf(values[row]));
    float scale = INT8_MAX / reach;
    for (int64_t row = 0; row < rows; row++)
        bytes[row] = (int8_t)((int)(values[row] * scale + 128.5F) - 128);
}

static void sketch_column(void *argument, int64_t a, int worker) {
    const sketch_job *job = argument;
    int64_t rows = job->columns->rows;
    if (job->rounded)
        round_signal(job, (int32_t)a, job->scratch + worker * rows);
    const int8_t *bytes = job->sketch->values + a * job->sketch->length;
    int32_t sum = 0, squares = 0;
    for (int64_t row = 0; row < job->sketch->length; row++) {
        sum += bytes[row];
        squares += bytes[row] * bytes[row];
    }
    double spread = squares - (double)sum * sum / (double)rows;
    job->norms[a] = (rt_byte_norm){sum / sqrt((double)rows), spread > 0.1 ? 1 / sqrt(spread) : 0};
}

retino_status rt_sketch_columns(retino_context *context, rt_arena *arena,
                                const rt_correlations *columns, rt_byte_vectors *sketch) {
    const rt_signals *signals = &columns->signals;
    int64_t length = rt_ceil_div(columns->rows, RT_VECTOR_BYTES) * RT_VECTOR_BYTES;
    sketch_job job = {columns, sketch,
                      .norms = RT_NEW(context, arena, rt_byte_norm, columns->count),
                      .scratch = RT_NEW_2D(context, arena, float, context->threads, columns->rows)};
    if (signals->type != RETINO_INT8 || columns->count < columns->slots)
        job.rounded = RT_NEW_2D(context, arena, int8_t, columns->count, length);
    RT_CHECK(arena->status);
    *sketch = (rt_byte_vectors){signals->kernels, columns->count, length,
                                job.rounded ? job.rounded : signals->values, job.norms};
    return rt_parallel(context, columns->count, sketch_column, &job);
}
