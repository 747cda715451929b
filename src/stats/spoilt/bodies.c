#include "stats/spoilt/bodies.h"

#include "core/pool.h"
#include "core/sources/fill_values.h"
#include "core/types.h"

#define STRIP 64
#define QUARTILES_APART 1.349 /* in deviations of a normal distribution */
#define TIED_SHARE 0.25       /* of a column at its median, from which quartiles mean little */
#define WIDEST_TIED 1000      /* times the typical spread */

bool rt_is_fill_code(double value) {
    /* In rising order, and of either sign. */
    static const float codes[] = {99.99F, 999,   999.9F, 999.99F, 9999,    9999.9F, 32767,
                                  32768,  65535, 99999,  999999,  9999999, 0x1p31F, 0x1p32F};
    double size = fabs(value);
    if (size >= RT_LEAST_HUGE_FILL)
        return true;
    for (int i = 0; i < RT_COUNT_OF(codes) && (float)size >= codes[i]; i++)
        if ((float)size == codes[i])
            return true;
    return false;
}

/* Hoare's selection. */
double rt_select(double *values, int64_t count, int64_t rank) {
    for (int64_t low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        int64_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                double held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        low = j < rank ? i : low;
        high = i > rank ? j : high;
    }
    return values[rank];
}

typedef struct body_job {
    const retino_moments *moments;
    const void *const *rows;
    int64_t count;
    double *scratch; /* STRIP x count per worker */
    rt_body *bodies;
    bool *is_tied;
} body_job;

/* A tied column, such as a count that is mostly 0, is measured by the values that differ. */
static rt_body measure(double *values, int64_t count, bool *is_tied) {
    *is_tied = true;
    if (count == 0)
        return (rt_body){0};
    int64_t half = count / 2, differing = 0;
    double centre = rt_select(values, count, half);
    for (int64_t i = 0; i < count; i++)
        differing += values[i] != centre;
    *is_tied = (double)(count - differing) >= TIED_SHARE * (double)count;
    if (!*is_tied) {
        double low = rt_select(values, half, half / 2);
        double high = rt_select(values + half, count - half, (count - half) / 2);
        return (rt_body){centre, (high - low) / QUARTILES_APART};
    }
    for (int64_t i = 0, kept = 0; i < count; i++)
        if (values[i] != centre)
            values[kept++] = fabs(values[i] - centre);
    return (rt_body){centre, differing ? rt_select(values, differing, differing / 2) : 0};
}

static void measure_strip(void *argument, int64_t strip, int worker) {
    const body_job *job = argument;
    const retino_moments *moments = job->moments;
    int64_t first = strip * STRIP, width = RT_MIN(STRIP, moments->columns - first);
    int64_t counts[STRIP] = {0};
    size_t offset = (size_t)first * retino_type_size(moments->type);
    const double *low = moments->minimum + first, *high = moments->maximum + first;
    double *values = job->scratch + (int64_t)worker * STRIP * job->count, line[STRIP];
    for (int64_t row = 0; row < job->count; row++) {
        rt_to_doubles(moments->type, (const char *)job->rows[row] + offset, width, line);
        for (int64_t i = 0; i < width; i++) {
            bool is_extreme = line[i] == low[i] || line[i] == high[i];
            if (!isnan(line[i]) && !(is_extreme && rt_is_fill_code(line[i])))
                values[i * job->count + counts[i]++] = line[i];
        }
    }
    for (int64_t i = 0; i < width; i++) {
        rt_body *body = &job->bodies[first + i];
        *body = measure(values + i * job->count, counts[i], &job->is_tied[first + i]);
        /* The sample may miss every value of a column with many gaps. */
        if (counts[i] == 0 && low[i] <= high[i])
            body->centre = fabs(low[i]) < fabs(high[i]) ? low[i] : high[i];
    }
}

retino_status rt_measure_bodies(retino_context *context, const retino_moments *moments,
                                const void *const *rows, int64_t count, rt_body *bodies) {
    retino_status status;
    rt_arena arena = {0};
    int64_t columns = moments->columns, varying = 0;
    body_job job = {
        moments, rows,
        count,   RT_NEW_2D(context, &arena, double, (int64_t)context->threads *STRIP, count),
        bodies,  RT_NEW(context, &arena, bool, columns)};
    double *spreads = RT_NEW(context, &arena, double, columns);
    RT_TRY(arena.status);
    RT_TRY(rt_parallel(context, rt_ceil_div(columns, STRIP), measure_strip, &job));
    for (int64_t column = 0; column < columns; column++)
        if (bodies[column].spread > 0)
            spreads[varying++] = bodies[column].spread;
    /* The few values that differ in a tied column say little, so the other columns have a say. */
    double typical = varying ? rt_select(spreads, varying, varying / 2) : INFINITY;
    for (int64_t column = 0; column < columns; column++)
        if (job.is_tied[column] || !(bodies[column].spread > 0))
            bodies[column].spread =
                fmin(fmax(bodies[column].spread, typical), WIDEST_TIED * typical);
cleanup:
    rt_arena_free(&arena);
    return status;
}
