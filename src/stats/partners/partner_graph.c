#include "stats/partners/partner_graph.h"

#include "core/pool.h"

/* How many of a column's partners offer theirs. A list of 32 then gets some 60 new candidates. */
#define PARTNERS_ASKED 4

retino_status rt_build_partner_graph(retino_context *context, rt_arena *arena,
                                     const rt_correlations *columns, int32_t partners,
                                     rt_partner_graph *graph) {
    graph->columns = *columns;
    return rt_find_partners(context, arena, &graph->columns, partners, &graph->partners);
}

typedef struct narrowing {
    const rt_partner_graph *whole;
    rt_partner_graph *narrow;
    const int32_t *index; /* of each of the table's columns in the narrow graph, or -1 */
} narrowing;

static int32_t narrow_index(const narrowing *job, int32_t in_whole) {
    return job->index[job->whole->columns.column[in_whole]];
}

/* The first `kept` of the list stay as they are. */
static void offer(const narrowing *job, int32_t column, int32_t kept, int32_t candidate) {
    const rt_partners *partners = &job->narrow->partners;
    rt_ranked *list = rt_partners_of(partners, column);
    if (candidate < 0 || candidate == column)
        return;
    for (int32_t i = 0; i < partners->length; i++)
        if (list[i].index == candidate)
            return;
    double cost = -fabs(rt_correlation(&job->narrow->columns, column, candidate));
    rt_shortlist_offer(list + kept, partners->length - kept,
                       (rt_ranked){kept ? fmax(cost, list[kept - 1].cost) : cost, candidate});
}

static void filter_list(void *argument, int64_t in_whole, int worker) {
    (void)worker;
    const narrowing *job = argument;
    const rt_partners *old = &job->whole->partners;
    int32_t column = narrow_index(job, (int32_t)in_whole), length = job->narrow->partners.length;
    if (column < 0)
        return;
    const rt_ranked *before = rt_partners_of(old, in_whole);
    rt_ranked *list = rt_partners_of(&job->narrow->partners, column);
    int32_t kept = 0;
    rt_shortlist_clear(list, length);
    for (int32_t i = 0; i < old->length && kept < length; i++)
        if (narrow_index(job, before[i].index) >= 0)
            list[kept++] = (rt_ranked){before[i].cost, narrow_index(job, before[i].index)};
    for (int32_t i = 0; kept < length && i < RT_MIN(PARTNERS_ASKED, old->length); i++)
        for (int32_t j = 0; j < old->length; j++)
            offer(job, column, kept,
                  narrow_index(job, rt_partners_of(old, before[i].index)[j].index));
    /* Each list is filled up with other columns. The same ones in all would be hubs, which slow a
     * search tenfold. */
    for (int32_t any = column + 1; kept < length && list[length - 1].index == INT32_MAX; any++)
        offer(job, column, kept, any % job->narrow->columns.count);
}

retino_status rt_narrow_partner_graph(retino_context *context, rt_arena *arena,
                                      rt_partner_graph whole, const bool *is_kept,
                                      rt_partner_graph *narrow) {
    *narrow = whole;
    RT_CHECK(rt_narrow_correlations(context, arena, &whole.columns, is_kept, &narrow->columns));
    int32_t count = narrow->columns.count;
    if (count == whole.columns.count)
        return RETINO_OK;
    narrow->partners.length = RT_MAX(RT_MIN(whole.partners.length, count - 1), 0);
    narrow->partners.lists = RT_NEW_2D(context, arena, rt_ranked, count, narrow->partners.length);
    narrowing job = {&whole, narrow, rt_index_columns(context, arena, &narrow->columns)};
    RT_CHECK(arena->status);
    return rt_parallel(context, whole.columns.count, filter_list, &job);
}
