/* Quicksort, in place to save memory, and a level at a time so that it can be stopped. */
#include "manifold/methods/ranked_pairs.h"

#include "core/pool.h"
#include "core/random.h"

#define SHORT_SPAN 16
#define TASK_SPAN 65536 /* which one task sorts to the end */

typedef struct span {
    int64_t first, end;
} span;

typedef struct ranking_job {
    const rt_space *space;
    rt_ranked_pairs *ranked;
    span *open, *halves;
} ranking_job;

static void measure_row(void *argument, int64_t a, int worker) {
    (void)worker;
    const ranking_job *job = argument;
    for (int64_t b = 0, at = rt_triangle_size(a - 1); b < a; b++, at++) {
        job->ranked->pairs[at] = (rt_point_pair){(uint16_t)a, (uint16_t)b};
        job->ranked->given[at] = job->space->distance(job->space, (int32_t)a, (int32_t)b);
    }
}

static inline void exchange(const rt_ranked_pairs *ranked, int64_t i, int64_t j) {
    double given = ranked->given[i];
    rt_point_pair pair = ranked->pairs[i];
    ranked->given[i] = ranked->given[j];
    ranked->pairs[i] = ranked->pairs[j];
    ranked->given[j] = given;
    ranked->pairs[j] = pair;
}

/* Moves those under `bar` to the front, with no branch to mispredict. Returns where they end. */
static int64_t gather_under(const rt_ranked_pairs *ranked, span part, double bar) {
    for (int64_t i = part.first; i < part.end; i++) {
        bool is_under = ranked->given[i] < bar;
        exchange(ranked, i, part.first);
        part.first += is_under;
    }
    return part.first;
}

static void split(const rt_ranked_pairs *ranked, span part, span halves[2]) {
    rt_random random = rt_random_stream((uint64_t)part.first, (uint64_t)part.end);
    double drawn[3];
    for (int i = 0; i < 3; i++)
        drawn[i] = ranked->given[part.first + (int64_t)(rt_random_bits(&random) %
                                                        (uint64_t)(part.end - part.first))];
    double pivot = RT_MAX(RT_MIN(drawn[0], drawn[1]), RT_MIN(RT_MAX(drawn[0], drawn[1]), drawn[2]));
    int64_t middle = gather_under(ranked, part, pivot);
    halves[0] = (span){part.first, middle};
    /* Where none is lower, those that equal the pivot are in their place. */
    halves[1] = (span){middle > part.first ? middle
                                           : gather_under(ranked, part, nextafter(pivot, INFINITY)),
                       part.end};
}

static void sort_span(const rt_ranked_pairs *ranked, span part) {
    span waiting[64]; /* the larger half waits, so their number stays under log2 of the size */
    int count = 0;
    for (waiting[count++] = part; count > 0;) {
        for (part = waiting[--count]; part.end - part.first > SHORT_SPAN;) {
            span halves[2];
            split(ranked, part, halves);
            int larger = halves[1].end - halves[1].first > halves[0].end - halves[0].first;
            waiting[count++] = halves[larger];
            part = halves[!larger];
        }
        for (int64_t i = part.first + 1; i < part.end; i++)
            for (int64_t j = i; j > part.first && ranked->given[j] < ranked->given[j - 1]; j--)
                exchange(ranked, j, j - 1);
    }
}

static void work_on_span(void *argument, int64_t index, int worker) {
    (void)worker;
    const ranking_job *job = argument;
    span part = job->open[index], *halves = job->halves + 2 * index;
    halves[0] = halves[1] = (span){0};
    if (part.end - part.first > TASK_SPAN)
        split(job->ranked, part, halves);
    else
        sort_span(job->ranked, part);
}

retino_status rt_rank_pairs(retino_context *context, rt_arena *arena, rt_arena *scratch,
                            const rt_space *space, const double *weights, rt_ranked_pairs *ranked) {
    int64_t all = rt_triangle_size(space->count - 1), most_open = 2 * (all / TASK_SPAN + 1);
    *ranked = (rt_ranked_pairs){weights ? 0 : all, RT_NEW(context, arena, rt_point_pair, all),
                                RT_NEW(context, scratch, double, all)};
    ranking_job job = {space, ranked, RT_NEW(context, scratch, span, most_open),
                       RT_NEW_2D(context, scratch, span, most_open, 2)};
    RT_CHECK(arena->status);
    RT_CHECK(scratch->status);
    RT_CHECK(rt_parallel_stage(context, "distances", space->count, measure_row, &job));
    rt_point_pair *pairs = ranked->pairs;
    for (int64_t i = 0; weights && i < all; i++)
        if (weights[(int64_t)pairs[i].a * space->count + pairs[i].b] > 0)
            exchange(ranked, i, ranked->count++);
    job.open[0] = (span){0, ranked->count};
    for (int64_t open = 1, halves; open > 0;) {
        RT_CHECK(rt_progress(context, "ranking distances", -1));
        RT_CHECK(rt_parallel(context, open, work_on_span, &job));
        halves = 2 * open;
        open = 0;
        for (int64_t i = 0; i < halves; i++)
            if (job.halves[i].end > job.halves[i].first)
                job.open[open++] = job.halves[i];
    }
    for (int64_t i = 1; i < ranked->count; i++)
        if (ranked->given[i] == ranked->given[i - 1])
            pairs[i] = (rt_point_pair){pairs[i].b, pairs[i].a};
    return RETINO_OK;
}
