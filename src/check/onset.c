#include "check/onset.h"

#include "core/pool.h"
#include "layout/views/values.h"

enum {
    ONSET_PARTNERS = 6, /* A column is regressed on so many: the ring around a sensor. */
    TERMS = ONSET_PARTNERS + 1,
    TIME_BLOCKS = 64, /* A change is looked for between so many equal parts. */
    SPANS = TIME_BLOCKS * TIME_BLOCKS,
    LEAST_BLOCKS = 4, /* A period has at least so many of those, and so many rows. */
    LEAST_PERIOD = 60,
    MOST_STEPS = 4096, /* So many differences, and so many values in all, bound the time. */
    MOST_STEP_VALUES = 1 << 22
};
#define ONSET_RIDGE 1e-3 /* It keeps the regression on near copies stable. */
/* A column has changed if it gains so many times what the median one does, and LEAST_ONSET_GAIN. A
 * swap of neighbours on a shank gains little more. */
#define UNUSUAL_GAIN 4
#define LEAST_ONSET_GAIN 0.08
/* A change is marked at so many times that bar. The real arrays reach 1.7 by themselves. */
#define MARKED_CHANGE 3
/* A span in the middle must gain so many times what the best one up to the end does, as it has two
 * ends to choose. */
#define SECOND_END 1.2

typedef struct products {
    double of[TERMS][TERMS]; /* the lower triangle */
} products;

typedef struct onset_job {
    const rt_partner_graph *varying;
    int64_t block_steps;
    float *steps; /* columns x TIME_BLOCKS x block_steps */
    int least;    /* blocks in a period */
    float *gains; /* SPANS x columns */
} onset_job;

/* Spans are numbered by their first block and their last. None begins at the start, as its outside
 * does. */
static bool is_span(const onset_job *job, int span) {
    int first = span / TIME_BLOCKS, length = span % TIME_BLOCKS + 1 - first;
    return first > 0 && length >= job->least && TIME_BLOCKS - length >= job->least;
}

/* Differences between near rows are free of drift, which would pass for a change. */
static retino_status sample_steps(retino_context *context, rt_arena *arena,
                                  const rt_timeline *timeline, onset_job *job) {
    int64_t columns = job->varying->columns.count, count = TIME_BLOCKS * job->block_steps;
    rt_value_reader reader;
    float *values = RT_NEW_2D(context, arena, float, 2, columns);
    RT_CHECK(rt_new_value_reader(context, arena, &job->varying->columns, false, &reader));
    for (int64_t step = 0; step < count; step++) {
        int64_t row = step * timeline->rows / count;
        rt_read_values(&reader, rt_timeline_row(timeline, row), values);
        rt_read_values(&reader,
                       rt_timeline_row(timeline, row - RT_MIN(RT_STEP_ROWS, row % RT_STRETCH_ROWS)),
                       values + columns);
        for (int64_t a = 0; a < columns; a++)
            job->steps[a * count + step] = values[a] - values[columns + a];
    }
    return RETINO_OK;
}

/* The sum of squares that the regression leaves, which is the last pivot of an elimination. */
static double left_over(products sums) {
    for (int k = 0; k < TERMS - 1; k++) {
        double pivot = sums.of[k][k] * (1 + ONSET_RIDGE) + 1e-9;
        for (int i = k + 1; i < TERMS; i++) {
            double share = sums.of[i][k] / pivot;
            for (int j = k + 1; j <= i; j++)
                sums.of[i][j] -= share * sums.of[j][k];
        }
    }
    return fmax(sums.of[TERMS - 1][TERMS - 1], 1e-9);
}

static void add_block(const onset_job *job, int64_t column, int block, products *sums) {
    const float *terms[TERMS];
    for (int i = 0; i < TERMS; i++) {
        int64_t own =
            i < ONSET_PARTNERS ? rt_partners_of(&job->varying->partners, column)[i].index : column;
        terms[i] = job->steps + (own * TIME_BLOCKS + block) * job->block_steps;
    }
    for (int64_t step = 0; step < job->block_steps; step++)
        for (int i = 0; i < TERMS; i++)
            for (int j = 0; j <= i; j++)
                sums->of[i][j] += (double)terms[i][step] * terms[j][step];
}

/* A gain is the logarithm of what one regression leaves, over what two do. */
static void test_column(void *argument, int64_t column, int worker) {
    (void)worker;
    const onset_job *job = argument;
    products before[TIME_BLOCKS + 1] = {0};
    for (int block = 0; block < TIME_BLOCKS; block++) {
        before[block + 1] = before[block];
        add_block(job, column, block, &before[block + 1]);
    }
    double pooled = left_over(before[TIME_BLOCKS]);
    for (int span = 0; span < SPANS; span++) {
        if (!is_span(job, span))
            continue;
        products inside = before[span % TIME_BLOCKS + 1], outside = before[TIME_BLOCKS];
        for (int i = 0; i < TERMS; i++)
            for (int j = 0; j <= i; j++)
                outside.of[i][j] -= inside.of[i][j] -= before[span / TIME_BLOCKS].of[i][j];
        job->gains[(int64_t)span * job->varying->columns.count + column] =
            (float)log(pooled / (left_over(inside) + left_over(outside)));
    }
}

/* A gain must stand out from those of the other columns, whose signals also vary with time. */
static double find_bar(const onset_job *job, int span, rt_ranked *gains) {
    int32_t columns = job->varying->columns.count;
    for (int32_t a = 0; a < columns; a++)
        gains[a] = (rt_ranked){job->gains[(int64_t)span * columns + a], a};
    return fmax(UNUSUAL_GAIN * rt_median(gains, columns), LEAST_ONSET_GAIN);
}

static void choose_onset(const onset_job *job, int64_t rows, rt_ranked *gains, rt_onset *onset) {
    const rt_correlations *columns = &job->varying->columns;
    rt_ranked best = {0, 0};
    for (int span = 0; span < SPANS; span++) {
        double excess = 0, most = 0;
        for (int32_t a = 0; is_span(job, span) && a < columns->count; a++)
            most += fmax(job->gains[(int64_t)span * columns->count + a] - LEAST_ONSET_GAIN, 0);
        if (most <= -best.cost)
            continue;
        double bar = find_bar(job, span, gains);
        for (int32_t a = 0; a < columns->count; a++)
            excess += fmax(gains[a].cost - bar, 0);
        rt_shortlist_offer(
            &best, 1, (rt_ranked){-excess / ((span + 1) % TIME_BLOCKS ? SECOND_END : 1), span});
    }
    if (best.index == 0)
        return;
    double bar = find_bar(job, best.index, gains);
    const rt_ranked *top = &gains[columns->count - 1];
    onset->is_marked = top->cost > MARKED_CHANGE * bar;
    onset->column = columns->column[top->index];
    /* A wire that moves changes its own channel and another. */
    if (!onset->is_marked && top[-1].cost <= bar)
        return;
    for (int32_t a = 0; a < columns->count; a++)
        onset->is_changed[columns->column[gains[a].index]] = gains[a].cost > bar;
    onset->first = best.index / TIME_BLOCKS * rows / TIME_BLOCKS;
    onset->end = (best.index % TIME_BLOCKS + 1) * rows / TIME_BLOCKS;
    onset->margin = rows / TIME_BLOCKS;
}

retino_status rt_find_onset(retino_context *context, rt_arena *arena, const rt_timeline *timeline,
                            const rt_partner_graph *varying, rt_onset *onset) {
    int64_t columns = varying->columns.count;
    *onset = (rt_onset){0};
    if (timeline->rows / 2 < LEAST_PERIOD || varying->partners.length < ONSET_PARTNERS)
        return RETINO_OK;
    retino_status status;
    rt_arena scratch = {0};
    int64_t steps = RT_MIN(RT_MIN(timeline->rows, MOST_STEPS), MOST_STEP_VALUES / columns);
    onset_job job = {
        varying, steps / TIME_BLOCKS, RT_NEW_2D(context, &scratch, float, columns, steps),
        (int)RT_MAX(rt_ceil_div((int64_t)LEAST_PERIOD * TIME_BLOCKS, timeline->rows) + 2,
                    LEAST_BLOCKS),
        RT_NEW_2D(context, &scratch, float, columns, SPANS)};
    rt_ranked *gains = RT_NEW(context, &scratch, rt_ranked, columns);
    onset->is_changed = RT_NEW(context, arena, bool, varying->columns.moments->columns);
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    RT_TRY(sample_steps(context, &scratch, timeline, &job));
    RT_TRY(rt_parallel_stage(context, "looking for changes", columns, test_column, &job));
    choose_onset(&job, timeline->rows, gains, onset);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
