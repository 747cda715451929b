#include "stats/signals.h"

#include "core/pool.h"
#include "core/types.h"
#include "stats/route.h"

#include <math.h>
#include <string.h>

#define STRIP 64

typedef struct signal_job {
    const retino_moments *moments;
    const int32_t *slot_of;
    const void **rows;
    rt_signals *signals;
    rt_signal_sums *sums;
    double *scratch; /* for floats: STRIP x rows per worker */
} signal_job;

static double stored_product(const rt_signals *signals, int32_t a, int32_t b) {
    int64_t length = signals->length;
    if (signals->type == RETINO_INT8) {
        const int8_t *values = signals->values;
        int32_t product;
        signals->kernels->byte_products(values + a * length, values, length, &b, 1, &product);
        return product;
    }
    if (signals->type == RETINO_INT16) {
        const int16_t *values = signals->values;
        return (double)signals->kernels->short_product(values + a * length, values + b * length,
                                                       length);
    }
    const float *values = signals->values;
    return signals->kernels->float_product(values + a * length, values + b * length, length);
}

/* With x = x' + d and y = y' + e, sum x'y' = sum xy - d sum y' - e sum x' - n d e. */
double rt_signal_product(const rt_signals *signals, int32_t a, int32_t b) {
    double product = stored_product(signals, a, b);
    if (!signals->offsets)
        return product;
    struct rt_signal_offset x = signals->offsets[a], y = signals->offsets[b];
    return product - (x.centre * y.sum + y.centre * x.sum) -
           (double)signals->rows * (x.centre * y.centre);
}

void rt_read_signal(const rt_signals *signals, int32_t slot, float *values) {
    int64_t first = slot * signals->length;
    float centre = signals->offsets ? (float)signals->offsets[slot].centre : 0;
    if (signals->type == RETINO_INT8)
        for (int64_t row = 0; row < signals->rows; row++)
            values[row] = (float)((const int8_t *)signals->values)[first + row] - centre;
    else if (signals->type == RETINO_INT16)
        for (int64_t row = 0; row < signals->rows; row++)
            values[row] = (float)((const int16_t *)signals->values)[first + row] - centre;
    else
        for (int64_t row = 0; row < signals->rows; row++)
            values[row] = ((const float *)signals->values)[first + row];
}

/* What an unsigned type is lowered by, to fit the signed one. */
static int signed_shift(retino_type type) {
    return rt_is_bytes(type) ? rt_byte_flip(type) : type == RETINO_UINT16 ? 0x8000 : 0;
}

/* Returns the sum of what it stored. */
static int64_t store_integers(const signal_job *job, int64_t column, int32_t slot) {
    const void *const *rows = job->rows;
    int64_t count = job->signals->rows, first = slot * job->signals->length, sum = 0;
    int flip = signed_shift(job->moments->type);
    if (job->signals->type == RETINO_INT8) {
        int8_t *signal = (int8_t *)job->signals->values + first;
        for (int64_t row = 0; row < count; row++)
            sum += signal[row] = (int8_t)(((const uint8_t *)rows[row])[column] ^ flip);
    } else {
        int16_t *signal = (int16_t *)job->signals->values + first;
        for (int64_t row = 0; row < count; row++)
            sum += signal[row] = (int16_t)(((const uint16_t *)rows[row])[column] ^ flip);
    }
    return sum;
}

/* The rows of a large table lie a power of two apart, and would push each other out of the cache,
 * so a strip is first copied together. */
static void make_integer_strip(void *argument, int64_t strip, int worker) {
    signal_job job = *(const signal_job *)argument;
    const rt_signals *signals = job.signals;
    int64_t first = strip * STRIP, width = RT_MIN(STRIP, job.moments->columns - first);
    size_t size = retino_type_size(signals->type);
    const void **rows = (const void **)(job.scratch + (int64_t)worker * STRIP * signals->rows);
    char *copy = (char *)(rows + signals->rows);
    for (int64_t row = 0; row < signals->rows; row++, copy += STRIP * size)
        rows[row] = memcpy(copy, (const char *)job.rows[row] + first * size, width * size);
    job.rows = rows;
    for (int64_t i = 0; i < width; i++) {
        int32_t slot = job.slot_of[first + i];
        if (slot < 0)
            continue;
        double sum = (double)store_integers(&job, i, slot), count = (double)signals->rows;
        double centre = rt_whole_mean(sum, signals->rows);
        signals->offsets[slot] = (struct rt_signal_offset){centre, sum - count * centre};
        job.sums[slot] =
            (rt_signal_sums){centre + signed_shift(job.moments->type), 1, count,
                             sum - count * centre, rt_signal_product(signals, slot, slot)};
    }
}

/* Gaps get the mean of the other values, and so hardly count in sums about it. Returns how many
 * those are. */
static double cover_gaps(const rt_signals *signals, int32_t slot, double *values) {
    double mean = 0, count = 0;
    for (int64_t row = 0; row < signals->rows; row++)
        if (!isnan(values[row]))
            mean += (values[row] - mean) / ++count;
    for (int64_t row = 0; row < signals->rows; row++) {
        signals->is_gap[slot * signals->rows + row] = isnan(values[row]);
        values[row] = isnan(values[row]) ? mean : values[row];
    }
    return count;
}

/* Scaling by a power of two is exact, and brings any column into the range of a float. */
static rt_signal_sums store_floats(const rt_signals *signals, int32_t slot, double *values) {
    int64_t rows = signals->rows;
    rt_signal_sums sums = {.count =
                               signals->is_gap ? cover_gaps(signals, slot, values) : (double)rows};
    double sum = 0, reach = 0;
    bool whole = !signals->is_gap;
    for (int64_t row = 0; row < rows; row++) {
        sum += values[row] - values[0];
        reach = RT_MAX(reach, fabs(values[row] - values[0]));
        whole = whole && fabs(values[row]) < 0x1p53 && values[row] == (double)(int64_t)values[row];
    }
    sums.centre = values[0] + (whole ? rt_whole_mean(sum, rows) : sum / (double)rows);
    sums.unit = reach > 1e-150 ? ldexp(1, ilogb(reach)) : 1;
    double per_unit = 1 / sums.unit;
    float *signal = (float *)signals->values + slot * signals->length;
    for (int64_t row = 0; row < rows; row++) {
        signal[row] = (float)((values[row] - sums.centre) * per_unit);
        sums.sum += signal[row];
    }
    sums.squares = rt_signal_product(signals, slot, slot);
    return sums;
}

static void make_float_strip(void *argument, int64_t strip, int worker) {
    const signal_job *job = argument;
    retino_type type = job->moments->type;
    int64_t first = strip * STRIP, width = RT_MIN(STRIP, job->moments->columns - first);
    int64_t rows = job->signals->rows;
    double *values = job->scratch + (int64_t)worker * STRIP * rows, line[STRIP];
    for (int64_t row = 0; row < rows; row++) {
        rt_to_doubles(type, (const char *)job->rows[row] + first * retino_type_size(type), width,
                      line);
        for (int64_t i = 0; i < width; i++)
            values[i * rows + row] = line[i];
    }
    for (int64_t i = 0; i < width; i++) {
        int32_t slot = job->slot_of[first + i];
        if (slot >= 0)
            job->sums[slot] = store_floats(job->signals, slot, values + i * rows);
    }
}

retino_status rt_make_signals(retino_context *context, rt_arena *arena,
                              const retino_moments *moments, const int32_t *slot_of, int32_t slots,
                              rt_signals *signals, rt_signal_sums *sums) {
    retino_status status;
    rt_arena scratch = {0};
    int64_t rows = moments->sample.count;
    retino_type type = rows > RT_LONGEST_BYTES ? RETINO_FLOAT32 : rt_signal_type(moments->type);
    int64_t size = (int64_t)retino_type_size(type), step = RT_VECTOR_BYTES / size;
    *signals = (rt_signals){.type = type, .rows = rows, .length = rt_ceil_div(rows, step) * step};
    signals->values = rt_allocate(context, arena, slots, signals->length, (size_t)size);
    if (type != RETINO_FLOAT32)
        signals->offsets = RT_NEW(context, arena, struct rt_signal_offset, slots);
    if (moments->has_gaps)
        signals->is_gap = RT_NEW_2D(context, arena, bool, slots, rows);
    signal_job job = {moments,
                      slot_of,
                      rt_row_sample_rows(context, &scratch, &moments->sample),
                      signals,
                      sums,
                      RT_NEW_2D(context, &scratch, double, (int64_t)context->threads *STRIP, rows)};
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    RT_TRY(rt_choose_kernels(context, &signals->kernels));
    status = rt_parallel_stage(context, "sorting by column", rt_ceil_div(moments->columns, STRIP),
                               signals->offsets ? make_integer_strip : make_float_strip, &job);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
