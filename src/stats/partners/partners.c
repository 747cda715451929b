#include "stats/partners/partners.h"

#include "core/pool.h"
#include "numeric/neighbour_descent.h"
#include "stats/partners/all_pairs.h"
#include "stats/sketch.h"
#include "stats/sparse_sums.h"

enum {
    MARGIN = 8,           /* extra candidates, which cover the rounding of floats and of a sketch */
    LEAST_LENGTH = 24,    /* of a list of candidates; shorter ones lead a descent nowhere */
    STRIP = 64,           /* columns of a triangle that are read together */
    SLOW_COLUMNS = 100000 /* from which all pairs keep a user waiting */
};
#define ENOUGH_RECALL 0.98

typedef struct partner_job {
    const rt_correlations *correlations;
    rt_partners *partners;
    /* The wide route first lists candidates, and then ranks them exactly. */
    int32_t length, *candidates;
    const int32_t *index_of; /* sparse route: of each of the table's columns, or -1 */
} partner_job;

static void rank_matrix_row(void *argument, int64_t a, int worker) {
    (void)worker;
    const partner_job *job = argument;
    int32_t count = job->correlations->count, length = job->partners->length;
    const int32_t *slot = job->correlations->slot;
    const double *row = job->correlations->matrix + slot[a] * job->correlations->slots;
    rt_ranked *list = rt_partners_of(job->partners, a);
    double sign = job->correlations->ignores_opposites ? 0 : -1;
    rt_shortlist_clear(list, length);
    for (int32_t b = 0; b < count; b++)
        if (b != a)
            rt_shortlist_offer(list, length,
                               (rt_ranked){-RT_MAX(row[slot[b]], sign * row[slot[b]]), b});
}

static void offer_from_triangle(const partner_job *job, int64_t i, int64_t j, float *bar) {
    int32_t length = job->partners->length;
    if (job->index_of[j] < 0)
        return;
    rt_ranked *list = rt_partners_of(job->partners, job->index_of[i]);
    double rho = rt_sparse_correlation(job->correlations->moments->sparse, i, j);
    rt_shortlist_offer(list, length, (rt_ranked){-fabs(rho), job->index_of[j]});
    *bar = fminf((float)-list[length - 1].cost, 1 - 1e-5F);
}

/* A column's correlations lie along its own row of the triangle, and down the later ones. */
static void rank_triangle_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    const partner_job *job = argument;
    const retino_moments *moments = job->correlations->moments;
    int64_t first = strip * STRIP, end = RT_MIN(first + STRIP, moments->columns);
    float bars[STRIP] = {0};
    for (int64_t i = first; i < end; i++) {
        const float *line = rt_triangle_row(moments->sparse, i);
        bars[i - first] = job->index_of[i] < 0 ? INFINITY : 0;
        if (job->index_of[i] >= 0)
            rt_shortlist_clear(rt_partners_of(job->partners, job->index_of[i]),
                               job->partners->length);
        for (int64_t j = 0; j < i; j++)
            if (fabsf(line[j]) >= bars[i - first])
                offer_from_triangle(job, i, j, &bars[i - first]);
    }
    for (int64_t j = first + 1; j < moments->columns; j++) {
        const float *line = rt_triangle_row(moments->sparse, j);
        for (int64_t i = first; i < RT_MIN(end, j); i++)
            if (fabsf(line[i]) >= bars[i - first])
                offer_from_triangle(job, i, j, &bars[i - first]);
    }
}

static void rank_candidates(void *argument, int64_t a, int worker) {
    (void)worker;
    const partner_job *job = argument;
    rt_ranked *list = rt_partners_of(job->partners, a);
    int32_t length = job->partners->length;
    rt_shortlist_clear(list, length);
    for (int32_t i = 0; i < job->length; i++) {
        int32_t b = job->candidates[a * job->length + i];
        double strength = fabs(rt_signal_correlation(job->correlations, (int32_t)a, b));
        rt_shortlist_offer(list, RT_MIN(i + 1, length), (rt_ranked){-strength, b});
    }
}

/* Not found unless the moments came with enough candidates among the columns in hand. */
static retino_status take_given(retino_context *context, const partner_job *job, bool *is_found) {
    const rt_correlations *correlations = job->correlations;
    const retino_moments *moments = correlations->moments;
    *is_found = moments->candidates && moments->candidate_rows == moments->rows;
    if (!*is_found)
        return RETINO_OK;
    rt_arena arena = {0};
    const int32_t *index_of = rt_index_columns(context, &arena, correlations);
    RT_CHECK(arena.status);
    for (int64_t a = 0; *is_found && a < correlations->count; a++) {
        const int32_t *given =
            moments->candidates + (int64_t)correlations->column[a] * RT_SHARED_CANDIDATES;
        int32_t taken = 0;
        for (int i = 0; i < RT_SHARED_CANDIDATES && taken < job->length; i++)
            if (given[i] >= 0 && index_of[given[i]] >= 0)
                job->candidates[a * job->length + taken++] = index_of[given[i]];
        *is_found = taken == job->length;
    }
    rt_arena_free(&arena);
    return RETINO_OK;
}

retino_status rt_search_partners_quickly(retino_context *context,
                                         const rt_correlations *correlations, int32_t wanted,
                                         int32_t length, int32_t *candidates, bool *is_found) {
    *is_found = false;
    if (!rt_is_worth_sketching(correlations->moments, correlations->count) ||
        length > RT_MOST_DESCENT_LENGTH)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    rt_byte_vectors sketch;
    rt_descent descent = {&sketch, length, wanted, rt_chance_level(correlations)};
    double recall;
    RT_TRY(rt_sketch_columns(context, &arena, correlations, &sketch));
    RT_TRY(rt_descend_to_neighbours(context, &descent, candidates, &recall));
    *is_found = recall >= ENOUGH_RECALL;
    if (!*is_found && correlations->count >= SLOW_COLUMNS)
        rt_note(context, RETINO_NOTE,
                "the quick search found only %.0f%% of a sample's strongest partners, so all pairs "
                "of the %d columns are compared, which takes far longer",
                floor(100 * recall), correlations->count);
cleanup:
    rt_arena_free(&arena);
    return status;
}

static retino_status screen_all_pairs(retino_context *context, const partner_job *job) {
    rt_arena arena = {0};
    int64_t entries = (int64_t)job->correlations->count * job->length;
    rt_ranked *lists = RT_NEW(context, &arena, rt_ranked, entries);
    RT_CHECK(arena.status);
    rt_shortlist_clear(lists, entries);
    retino_status status =
        rt_screen_all_pairs(context, job->correlations, 0, 1, job->length, lists);
    for (int64_t i = 0; i < entries; i++)
        job->candidates[i] = lists[i].index;
    rt_arena_free(&arena);
    return status;
}

static retino_status find_among_signals(retino_context *context, partner_job *job) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = job->correlations->count, wanted = job->partners->length;
    bool is_found;
    job->length = RT_MIN(RT_MAX(wanted + MARGIN, LEAST_LENGTH), count - 1);
    job->candidates = RT_NEW_2D(context, &arena, int32_t, count, job->length);
    RT_TRY(arena.status);
    RT_TRY(take_given(context, job, &is_found));
    if (!is_found)
        RT_TRY(rt_search_partners_quickly(context, job->correlations, wanted, job->length,
                                          job->candidates, &is_found));
    if (!is_found)
        RT_TRY(screen_all_pairs(context, job));
    status = rt_parallel_stage(context, "ranking partners", count, rank_candidates, job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_find_partners(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, int32_t wanted,
                               rt_partners *partners) {
    partners->length = RT_MAX(RT_MIN(wanted, correlations->count - 1), 0);
    partners->lists = RT_NEW_2D(context, arena, rt_ranked, correlations->count, partners->length);
    RT_CHECK(arena->status);
    if (partners->length == 0)
        return RETINO_OK;
    partner_job job = {.correlations = correlations, .partners = partners};
    if (correlations->matrix)
        return rt_parallel(context, correlations->count, rank_matrix_row, &job);
    if (!correlations->moments->sparse)
        return find_among_signals(context, &job);
    job.index_of = rt_index_columns(context, arena, correlations);
    RT_CHECK(arena->status);
    return rt_parallel_stage(context, "ranking partners",
                             rt_ceil_div(correlations->moments->columns, STRIP),
                             rank_triangle_strip, &job);
}
