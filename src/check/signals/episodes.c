/* Each epoch speaks for a fault, against it, or not at all. The span with the greatest sum is the
 * suspect, and the channel's correlations with all others in that span say what is wrong. */
#include "check/signals/bridges.h"
#include "check/signals/epochs.h"
#include "check/signals/signals.h"
#include "check/signals/tuning.h"

typedef struct finder {
    rt_check *check;
    const rt_timeline *timeline;
    rt_epochs epochs;
    const int32_t *column; /* of each channel in the table */
    double *normal;        /* per channel: its likeness where it is healthy */
    /* Per epoch, the medians over the channels: of likeness over the normal one, and of distance.
     */
    double level[RT_MOST_EPOCHS], distance[RT_MOST_EPOCHS];
    rt_ranked *ranked; /* scratch, per channel */
    int32_t *members;
} finder;

static double quantile(rt_ranked *values, int count, double share) {
    rt_rank(values, count);
    return values[(int)(share * (count - 1))].cost;
}

static void measure_normals(finder *self) {
    const rt_epochs *epochs = &self->epochs;
    rt_ranked values[RT_MOST_EPOCHS];
    for (int32_t a = 0; a < epochs->channels; a++) {
        for (int epoch = 0; epoch < epochs->count; epoch++)
            values[epoch] = (rt_ranked){fabsf(epochs->of[a].in[epoch].likeness)};
        self->normal[a] = fmax(quantile(values, epochs->count, HEALTHY_QUANTILE), 1e-9);
    }
    for (int epoch = 0; epoch < epochs->count; epoch++) {
        for (int32_t a = 0; a < epochs->channels; a++)
            self->ranked[a] = (rt_ranked){epochs->of[a].in[epoch].likeness / self->normal[a]};
        self->level[epoch] = rt_median(self->ranked, epochs->channels);
        for (int32_t a = 0; a < epochs->channels; a++)
            self->ranked[a] = (rt_ranked){epochs->of[a].in[epoch].distance};
        self->distance[epoch] = rt_median(self->ranked, epochs->channels);
    }
}

/* Kadane's algorithm. The span is empty unless it is long enough, and the rest speaks against the
 * fault. */
static rt_span find_span(const finder *self, const double *votes) {
    int count = self->epochs.count;
    double sum = 0, most = 0, all = 0, least = fmax(LEAST_EPISODE, EPISODE_SHARE * count);
    rt_span best = {0};
    for (int epoch = 0, first = 0; epoch < count; epoch++) {
        first = sum > 0 ? first : epoch;
        sum = fmax(sum, 0) + votes[epoch];
        all += votes[epoch];
        best = sum > most ? (rt_span){first, epoch + 1} : best;
        most = fmax(most, sum);
    }
    return most >= least && most - all >= LEAST_EPISODE ? best : (rt_span){0};
}

/* Dates the latest fault, and sets its columns aside. */
static void close_fault(const finder *self, rt_span span, const int32_t *columns, int32_t count) {
    const rt_timeline *timeline = self->timeline;
    int epochs = self->epochs.count;
    rt_date_fault(
        &self->check->faults,
        span.first > 1 ? rt_timeline_input_row(timeline, span.first * timeline->rows / epochs) : 0,
        span.end < epochs - 1 ? rt_timeline_input_row(timeline, span.end * timeline->rows / epochs)
                              : 0);
    for (int32_t i = 0; i < count; i++)
        rt_set_column_aside(self->check, columns[i]);
}

static double share_piled(const rt_channel_epochs *channel, rt_span span) {
    double sum = 0;
    for (int epoch = span.first; epoch < span.end; epoch++)
        sum += channel->in[epoch].loudness > 0 ? channel->in[epoch].piled : 1;
    return sum / (span.end - span.first);
}

/* A slow signal reaches its rails only now and then, so the span runs from the first time to the
 * last. */
static void find_clipping(const finder *self, int32_t a) {
    const rt_channel_epochs *channel = &self->epochs.of[a];
    rt_span span = {0};
    int piled = 0;
    for (int epoch = 0; epoch < self->epochs.count; epoch++) {
        if (channel->in[epoch].piled * (float)self->epochs.rows <
            fmax(PILED * (double)self->epochs.rows, 2))
            continue;
        span = (rt_span){piled++ ? span.first : epoch, epoch + 1};
    }
    if (piled < RT_MIN(fmax(LEAST_EPISODE, EPISODE_SHARE * self->epochs.count), self->epochs.count))
        return;
    rt_ranked others[RT_AROUND];
    for (int i = 0; i < channel->neighbours; i++)
        others[i] = (rt_ranked){share_piled(&self->epochs.of[channel->around[i]], span)};
    for (int32_t b = 0; b < self->epochs.channels; b++)
        self->ranked[b] = (rt_ranked){share_piled(&self->epochs.of[b], span)};
    double share = share_piled(channel, span),
           usual = rt_median(self->ranked, self->epochs.channels);
    if (channel->neighbours > 0)
        usual = fmax(usual, quantile(others, channel->neighbours, 0));
    if (share < PILED || share < CLIPPED_MORE * usual)
        return;
    rt_add_fault(&self->check->faults, RT_CLIPPED, &self->column[a], 1,
                 "%.0f%% of its values lie at its extremes, where %.1f%% is usual", 100 * share,
                 100 * usual);
    close_fault(self, span, &self->column[a], 1);
}

/* A count or a dark pixel is often flat by nature, so the channel must otherwise change at most
 * steps. */
static void find_flatness(const finder *self, int32_t a) {
    const rt_channel_epochs *channel = &self->epochs.of[a];
    double votes[RT_MOST_EPOCHS];
    for (int epoch = 0; epoch < self->epochs.count; epoch++)
        votes[epoch] = channel->in[epoch].is_missing || self->distance[epoch] == 1 ? 0
                       : channel->in[epoch].loudness == 0                          ? 1
                                                                                   : -1;
    rt_span span = find_span(self, votes);
    if (span.end == 0 || channel->changing < TELLING)
        return;
    rt_add_fault(&self->check->faults, RT_DEAD, &self->column[a], 1,
                 "it is flat, while the others vary");
    close_fault(self, span, &self->column[a], 1);
}

/* Ranks all other channels by their correlation with this one in the span. */
static int32_t rank_partners(const finder *self, int32_t a, rt_span span) {
    int32_t count = 0;
    for (int32_t b = 0; b < self->epochs.channels; b++)
        if (b != a)
            self->ranked[count++] =
                (rt_ranked){-fabs(rt_correlation_in(&self->epochs, span, a, b)), b};
    rt_rank(self->ranked, count);
    return count;
}

/* The epochs at the ends of a span may be half sound. */
static rt_span core_of(rt_span span) {
    return (rt_span){span.first + 1, span.end - 1};
}

static bool name_bridge(const finder *self, int32_t a, rt_span span) {
    int32_t count = rank_partners(self, a, core_of(span));
    double typical = 0;
    for (int epoch = span.first; epoch < span.end; epoch++)
        typical += self->distance[epoch] / (span.end - span.first);
    int32_t twins = rt_count_twins(self->ranked, count, typical);
    self->members[twins] = self->column[a];
    for (int32_t rank = 0; rank < twins; rank++) {
        self->members[rank] = self->column[self->ranked[rank].index];
        if (!self->check->is_sound[self->members[rank]])
            return true;
    }
    if (twins == 0)
        return false;
    rt_add_fault(&self->check->faults, RT_BRIDGED, self->members, twins + 1,
                 "they correlate at %.4f with each other, and at %.4f with the next closest",
                 rt_correlation_in(&self->epochs, core_of(span), a, self->ranked[twins - 1].index),
                 -self->ranked[twins].cost);
    close_fault(self, span, self->members, twins + 1);
    return true;
}

static void find_bridge(const finder *self, int32_t a) {
    const rt_epoch *in = self->epochs.of[a].in;
    double votes[RT_MOST_EPOCHS];
    rt_ranked values[RT_MOST_EPOCHS];
    for (int epoch = 0; epoch < self->epochs.count; epoch++)
        values[epoch] = (rt_ranked){in[epoch].distance};
    double normal = quantile(values, self->epochs.count, HEALTHY_QUANTILE);
    for (int epoch = 0; epoch < self->epochs.count; epoch++)
        votes[epoch] =
            in[epoch].distance < UNUSUAL * fmin(normal, self->distance[epoch]) - 1e-6 ? 1 : -1;
    rt_span span = find_span(self, votes);
    if (span.end > 0)
        name_bridge(self, a, span);
}

/* Its mean loudness in the span, over that in the rest. */
static double loudness_in(const finder *self, int32_t a, rt_span span) {
    double sums[2] = {1e-30, 0};
    int length = span.end - span.first;
    for (int epoch = 0; epoch < self->epochs.count; epoch++)
        sums[epoch >= span.first && epoch < span.end] += self->epochs.of[a].in[epoch].loudness;
    return sums[1] / length / (sums[0] / (self->epochs.count - length));
}

static double likeness_in(const finder *self, int32_t a, rt_span span) {
    double sum = 0;
    for (int epoch = span.first; epoch < span.end; epoch++)
        sum += self->epochs.of[a].in[epoch].likeness;
    return sum / (span.end - span.first);
}

static bool is_around(const rt_channel_epochs *channel, int32_t other) {
    for (int i = 0; i < channel->count; i++)
        if (channel->around[i] == other)
            return true;
    return false;
}

/* A channel that has found other partners was moved, which the test of places will show. */
static void find_loss(const finder *self, int32_t a) {
    const rt_channel_epochs *channel = &self->epochs.of[a];
    rt_faults *faults = &self->check->faults;
    double votes[RT_MOST_EPOCHS], normal = self->normal[a];
    for (int epoch = 0; epoch < self->epochs.count; epoch++)
        votes[epoch] = channel->in[epoch].is_missing || self->level[epoch] < TELLING      ? 0
                       : channel->in[epoch].likeness < LOST * normal * self->level[epoch] ? 1
                                                                                          : -1;
    rt_span span = find_span(self, votes);
    if (normal < TELLING || span.end == 0 || name_bridge(self, a, span))
        return;
    double strongest = -self->ranked->cost, likeness = likeness_in(self, a, core_of(span)),
           loudness = loudness_in(self, a, span);
    if (likeness < -CLEARLY_OPPOSED * normal && is_around(channel, self->ranked->index) &&
        rt_correlation_in(&self->epochs, span, a, self->ranked->index) < 0)
        rt_add_fault(faults, RT_INVERTED, &self->column[a], 1,
                     "it correlates at %.2f with its neighbours, and otherwise at %.2f", likeness,
                     normal);
    else if (loudness >= LOUD && strongest < DROWNED * normal)
        rt_add_fault(
            faults, RT_NOISY, &self->column[a], 1,
            "it is %.3g times as loud as otherwise, and its strongest correlation falls to %.2f",
            loudness, strongest);
    else if (strongest < LOST * normal && likeness < FAINT * normal)
        rt_add_fault(faults, RT_DEAD, &self->column[a], 1,
                     "its strongest correlation is %.2f, where it otherwise has %.2f", strongest,
                     normal);
    else
        return;
    close_fault(self, span, &self->column[a], 1);
}

typedef void (*channel_test)(const finder *self, int32_t a);

static retino_status run_tests(retino_context *context, const rt_timeline *timeline,
                               channel_test first, channel_test second, rt_check *self) {
    const channel_test tests[] = {first, second};
    const rt_correlations *varying = &self->usable.varying.columns;
    if (timeline->rows < RT_LEAST_EPOCH_ROWS || varying->count < LEAST_USABLE)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    finder own = {self,
                  timeline,
                  .column = varying->column,
                  .normal = RT_NEW(context, &arena, double, varying->count),
                  .ranked = RT_NEW(context, &arena, rt_ranked, varying->count),
                  .members = RT_NEW(context, &arena, int32_t, varying->count)};
    RT_TRY(rt_cut_epochs(context, &arena, timeline, self, false, &own.epochs));
    RT_TRY(rt_compare_epochs(context, &own.epochs));
    measure_normals(&own);
    for (int test = 0; test < RT_COUNT_OF(tests); test++) {
        for (int32_t a = 0; a < varying->count; a++) {
            RT_TRY(rt_poll(context));
            if (self->is_sound[varying->column[a]])
                tests[test](&own, a);
        }
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_find_stuck(retino_context *context, const rt_timeline *timeline, rt_check *self) {
    return run_tests(context, timeline, find_flatness, find_clipping, self);
}

retino_status rt_find_episodes(retino_context *context, const rt_timeline *timeline,
                               rt_check *self) {
    return run_tests(context, timeline, find_bridge, find_loss, self);
}
