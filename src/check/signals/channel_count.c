/* Channels differ in their offset, their loudness and their likeness to the one before. So the
 * values of a file, in the order in which they are stored, repeat with the true number of channels.
 */
#include "check/signals/signals.h"
#include "check/signals/tuning.h"
#include "core/types.h"

#include <string.h>

/* The share of the variance that goes with the place in a period, beyond what chance gives: an
 * analysis of variance. The values have the mean 0. */
static double explain(const double *values, int64_t count, int64_t period, double *sums) {
    int64_t rounds = count / period;
    double between = 0, all = 1e-300;
    memset(sums, 0, sizeof *sums * (size_t)period);
    for (const double *round = values; round < values + rounds * period; round += period) {
        for (int64_t i = 0; i < period; i++) {
            sums[i] += round[i];
            all += round[i] * round[i];
        }
    }
    for (int64_t i = 0; i < period; i++)
        between += sums[i] * sums[i] / (double)rounds;
    return between / all - 1 / (double)rounds;
}

static void centre(double *values, int64_t count) {
    double mean = 0;
    for (int64_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (int64_t i = 0; i < count; i++)
        values[i] -= mean;
}

/* `values` has room for the two other features after it. */
static int64_t find_period(double *values, int64_t count, int64_t given, double *sums) {
    centre(values, count);
    for (int64_t i = 0; i < count; i++) {
        values[count + i] = fabs(values[i]);
        values[2 * count + i] = fabs(values[i] - values[RT_MAX(i - 1, 0)]);
    }
    double own = (double)given / (double)count;
    for (double *feature = values; feature < values + 3 * count; feature += count) {
        centre(feature, count);
        own += fmax(explain(feature, count, given, sums), 0);
    }
    rt_ranked tried[2 * COUNT_REACH + 1], nearest = {INFINITY, (int32_t)given};
    int periods = 0;
    for (int64_t period = RT_MAX(given - COUNT_REACH, given / 2 + 1);
         period <= RT_MIN(given + COUNT_REACH, 2 * given - 1); period++, periods++) {
        tried[periods] = (rt_ranked){0, (int32_t)period};
        for (const double *feature = values; feature < values + 3 * count; feature += count)
            tried[periods].cost -= explain(feature, count, period, sums);
    }
    rt_rank(tried, periods);
    for (int i = 0;
         i < periods && -tried[i].cost > fmax(BETTER_COUNT * own, AS_GOOD_COUNT * -tried->cost);
         i++)
        rt_shortlist_offer(&nearest, 1,
                           (rt_ranked){fabs((double)(tried[i].index - given)), tried[i].index});
    return nearest.index;
}

retino_status rt_test_channel_count(retino_context *context, const rt_timeline *timeline,
                                    rt_check *self) {
    const retino_moments *moments = self->moments;
    int64_t rows = RT_MIN(timeline->rows, COUNT_ROWS), count = rows * moments->columns;
    if (rows < RT_LEAST_EPOCH_ROWS || moments->has_gaps || moments->column_names ||
        self->choice.numbers)
        return RETINO_OK;
    rt_arena arena = {0};
    double *values = RT_NEW_2D(context, &arena, double, 3, count);
    double *sums = RT_NEW(context, &arena, double, moments->columns + COUNT_REACH);
    retino_status status = arena.status;
    if (status == RETINO_OK) {
        rt_to_doubles(moments->type, rt_timeline_row(timeline, 0), count, values);
        int64_t period = find_period(values, count, moments->columns, sums);
        if (period != moments->columns)
            rt_leave_undecided(&self->faults,
                               "the values repeat every %" PRId64 " and not every %" PRId64
                               ", so the file seems to have another number of channels; try "
                               "--raw-channels %" PRId64,
                               period, moments->columns, period);
    }
    rt_arena_free(&arena);
    return status;
}
