#include "check/onset.h"

#include "check/signals/epochs.h"
#include "core/pool.h"

enum {
    FEATURES =
        4 *
        RT_AROUND, /* Each channel around gives one from the values, and one from their changes. */
    LEAST_PERIOD = 60, /* A period has at least so many rows, and a sixteenth of them all. */
    SHORTEST = 16
};
/* A channel has changed if it gains so many times what the lower quartile does, and what chance
 * would, which is 2 / epochs. */
#define UNUSUAL_GAIN 4
/* Where a large block moves, most channels change, so this gain is always enough. */
#define LARGE_GAIN 0.4
/* Two channels must reach so many times that bar, as a wire that moves changes its own channel and
 * another. */
#define SUSPECT_CHANGE 1.3
/* A change is marked where they reach so many times the bar. The real arrays reach 2.5 by
 * themselves. */
#define MARKED_CHANGE 4
/* It is marked too where this share of the channels change. */
#define MARKED_SHARE 0.2
/* A span in the middle must gain so many times what the best one up to the end does, as it has two
 * ends to choose. */
#define SECOND_END 1.2

/* Each feature is standardised over the epochs, and summed up to each. */
typedef struct profile {
    float sums[RT_MOST_EPOCHS + 1][FEATURES];
    int features;
} profile;

typedef struct onset_job {
    rt_epochs epochs;
    int least;                /* epochs in a period */
    int32_t count, *channels; /* those that are sound */
    profile *profiles;
    rt_ranked *gains; /* per worker and sound channel */
    rt_ranked *best;  /* per first epoch: minus the excess, and the end */
} onset_job;

/* A feature is Fisher's z with one channel, less the mean of those with all around. */
static void add_features(void *argument, int64_t index, int worker) {
    (void)worker;
    const onset_job *job = argument;
    const rt_channel_epochs *channel = &job->epochs.of[job->channels[index]];
    profile *own = &job->profiles[index];
    int count = job->epochs.count;
    double z[2 * RT_AROUND][RT_MOST_EPOCHS], level[RT_MOST_EPOCHS] = {0};
    for (int i = 0; i < channel->count; i++) {
        for (int epoch = 0; epoch < count; epoch++) {
            z[i][epoch] =
                atanh(0.9999 * rt_correlation_in(&job->epochs, (rt_span){epoch, epoch + 1},
                                                 job->channels[index], channel->around[i]));
            level[epoch] += z[i][epoch] / channel->count;
        }
    }
    for (int i = 0; i < channel->count; i++, own->features++) {
        double mean = 0, squares = 1e-9, sum = 0, raw[RT_MOST_EPOCHS] = {0};
        for (int epoch = 0; epoch < count; epoch++)
            raw[epoch] = z[i][epoch] - level[epoch];
        /* The jump as a wire is moved rules its own epoch, which a running median of three takes
         * out. */
        for (int epoch = 0; epoch < count; epoch++) {
            const double *near = raw + RT_MAX(RT_MIN(epoch - 1, count - 3), 0);
            z[i][epoch] = fmax(fmin(near[0], near[1]), fmin(fmax(near[0], near[1]), near[2]));
            mean += z[i][epoch] / count;
        }
        for (int epoch = 0; epoch < count; epoch++)
            squares += pow(z[i][epoch] -= mean, 2);
        for (int epoch = 0; epoch < count; epoch++)
            own->sums[epoch + 1][own->features] = (float)((sum += z[i][epoch]) / sqrt(squares));
    }
}

/* Ranks the channels' gains, and gives the bar. A gain is the mean of -ln(1 - the share of a
 * feature's variance that the span explains). */
static double rank_gains(const onset_job *job, rt_span span, rt_ranked *gains) {
    int count = job->epochs.count, length = span.end - span.first;
    double scale = 0.999 * count / (length * (count - length));
    for (int32_t index = 0; index < job->count; index++) {
        const profile *own = &job->profiles[index];
        double left = 1;
        for (int i = 0; i < own->features; i++) {
            double inside = own->sums[span.end][i] - own->sums[span.first][i];
            left *= 1 - scale * inside * inside;
        }
        gains[index] = (rt_ranked){-log(left) / RT_MAX(own->features, 1), job->channels[index]};
    }
    rt_rank(gains, job->count);
    return fmax(fmin(UNUSUAL_GAIN * gains[job->count / 4].cost, LARGE_GAIN),
                UNUSUAL_GAIN * 2.0 / count);
}

/* No span begins at the start, as its outside does. */
static void try_spans(void *argument, int64_t first, int worker) {
    const onset_job *job = argument;
    rt_ranked *gains = job->gains + (int64_t)worker * job->count;
    int count = job->epochs.count;
    for (int end = (int)first + job->least;
         first > 0 && end <= RT_MIN(count, count + first - job->least); end++) {
        double bar = rank_gains(job, (rt_span){(int)first, end}, gains), excess = 0;
        for (int32_t index = 0; index < job->count; index++)
            excess += fmax(gains[index].cost - bar, 0);
        rt_shortlist_offer(&job->best[first], 1,
                           (rt_ranked){-excess / (end < count ? SECOND_END : 1), end});
    }
}

static void choose_onset(const onset_job *job, int64_t rows, const int32_t *column,
                         rt_onset *onset) {
    int first = 0, count = job->epochs.count;
    for (int i = 1; i < count; i++)
        first = job->best[i].cost < job->best[first].cost ? i : first;
    if (first == 0)
        return;
    double bar = rank_gains(job, (rt_span){first, job->best[first].index}, job->gains);
    const rt_ranked *top = &job->gains[job->count - 1];
    if (top[-1].cost < SUSPECT_CHANGE * bar)
        return;
    int32_t changed = 0;
    for (const rt_ranked *gain = job->gains; gain <= top; gain++)
        changed += onset->is_changed[column[gain->index]] = gain->cost > bar;
    onset->is_marked = top[-1].cost > MARKED_CHANGE * bar || changed > MARKED_SHARE * job->count;
    onset->column = column[top->index];
    onset->first = first * rows / count;
    onset->end = job->best[first].index * rows / count;
    onset->margin = rows / count;
}

static retino_status gather_features(retino_context *context, const rt_timeline *timeline,
                                     const rt_check *check, bool is_of_changes, onset_job *job) {
    rt_arena arena = {0};
    retino_status status =
        rt_cut_epochs(context, &arena, timeline, check, is_of_changes, &job->epochs);
    if (status == RETINO_OK)
        status = rt_parallel_stage(context, "looking for changes", job->count, add_features, job);
    rt_arena_free(&arena);
    return status;
}

retino_status rt_find_onset(retino_context *context, const rt_timeline *timeline,
                            const rt_check *check, rt_onset *onset) {
    const rt_correlations *varying = &check->usable.varying.columns;
    *onset = (rt_onset){0};
    if (timeline->rows < 4L * LEAST_PERIOD || varying->count <= RT_AROUND)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    onset_job job = {.channels = RT_NEW(context, &arena, int32_t, varying->count),
                     .profiles = RT_NEW(context, &arena, profile, varying->count),
                     .gains =
                         RT_NEW_2D(context, &arena, rt_ranked, context->threads, varying->count),
                     .best = RT_NEW(context, &arena, rt_ranked, RT_MOST_EPOCHS)};
    onset->is_changed = RT_NEW(context, check->arena, bool, check->moments->columns);
    RT_TRY(check->arena->status);
    RT_TRY(arena.status);
    for (int32_t a = 0; a < varying->count; a++)
        if (check->is_sound[varying->column[a]])
            job.channels[job.count++] = a;
    if (job.count <= RT_AROUND)
        goto cleanup;
    RT_TRY(gather_features(context, timeline, check, false, &job));
    RT_TRY(gather_features(context, timeline, check, true, &job));
    job.least =
        (int)RT_MAX(rt_ceil_div((int64_t)LEAST_PERIOD * job.epochs.count, timeline->rows) + 2,
                    job.epochs.count / SHORTEST);
    RT_TRY(rt_parallel_stage(context, "looking for changes", job.epochs.count, try_spans, &job));
    choose_onset(&job, timeline->rows, varying->column, onset);
cleanup:
    rt_arena_free(&arena);
    return status;
}
