#include "layout/site_search/candidates.h"

#include <string.h>

retino_status rt_keep_candidate(retino_context *context, rt_candidates *all, const rt_site_run *run,
                                int lineage) {
    const rt_assignment *placed = &run->state.placed;
    rt_candidate *own = &all->list[all->count];
    if (!own->site_of)
        own->site_of = RT_NEW(context, all->arena, int32_t, placed->columns);
    RT_CHECK(all->arena->status);
    memcpy(own->site_of, placed->site_of, sizeof *own->site_of * (size_t)placed->columns);
    rt_fit_judge(all->problem->judge, placed->site_of);
    own->standing =
        (rt_standing){rt_measure_quality(all->problem, &run->state), run->standing.number};
    own->lineage = lineage;
    rt_rank_runs(all->list, all->count + 1, sizeof *all->list);
    all->count = RT_MIN(all->count + 1, RT_MOST_CANDIDATES);
    return RETINO_OK;
}

static int32_t count_alike(const rt_sites *sites, const int32_t *image, const int32_t *reference,
                           int32_t columns, const int32_t *site_of) {
    int32_t alike = 0;
    for (int32_t column = 0; column < columns; column++)
        alike += reference[column] != RT_NO_SITE && site_of[column] != RT_NO_SITE &&
                 rt_share_place(sites, image[site_of[column]], reference[column]);
    return alike;
}

int32_t rt_turn_like(const rt_sites *sites, const rt_symmetries *symmetries,
                     const int32_t *reference, int32_t columns, int32_t *site_of) {
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int i = 0; i < symmetries->count; i++)
        rt_shortlist_offer(
            &best, 1,
            (rt_ranked){-count_alike(sites, symmetries->image[i], reference, columns, site_of), i});
    for (int32_t column = 0; column < columns; column++)
        if (site_of[column] != RT_NO_SITE)
            site_of[column] = symmetries->image[best.index][site_of[column]];
    return (int32_t)-best.cost;
}

/* Counts the columns that stay, and the pairs of successive channels that stay so. A block that was
 * only moved keeps its order, which its mirror image does not. */
static int64_t count_kept(const rt_site_problem *problem, const int32_t *site_of,
                          const int32_t *image, const int32_t *holder, int32_t *source) {
    const rt_correlations *columns = &problem->judge->usable->columns;
    int64_t kept = 0, width = columns->moments->columns;
    memset(source, RT_NO_COLUMN, sizeof *source * (size_t)width);
    for (int32_t a = 0; a < columns->count; a++) {
        source[columns->column[a]] = holder[image[site_of[a]]];
        kept += image[site_of[a]] == problem->start[a];
    }
    for (int64_t column = 1; column < width; column++)
        kept += source[column - 1] != RT_NO_COLUMN && source[column] == source[column - 1] + 1;
    return kept;
}

retino_status rt_turn_to_map(retino_context *context, const rt_candidates *all, int32_t *site_of) {
    const rt_site_problem *problem = all->problem;
    const rt_correlations *columns = &problem->judge->usable->columns;
    int32_t *holder = RT_NEW(context, all->arena, int32_t, problem->judge->sites->count);
    int32_t *source = RT_NEW(context, all->arena, int32_t, columns->moments->columns);
    RT_CHECK(all->arena->status);
    memset(holder, RT_NO_COLUMN, sizeof *holder * (size_t)problem->judge->sites->count);
    for (int32_t a = 0; a < columns->count; a++)
        if (problem->start[a] != RT_NO_SITE)
            holder[problem->start[a]] = columns->column[a];
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int i = 0; i < all->symmetries->count; i++)
        rt_shortlist_offer(
            &best, 1,
            (rt_ranked){
                -(double)count_kept(problem, site_of, all->symmetries->image[i], holder, source),
                i});
    for (int32_t a = 0; a < columns->count; a++)
        site_of[a] = all->symmetries->image[best.index][site_of[a]];
    return RETINO_OK;
}

retino_status rt_hold_vote(retino_context *context, rt_arena *arena, const rt_candidates *all,
                           rt_vote *vote) {
    const rt_site_problem *problem = all->problem;
    const rt_sites *sites = problem->judge->sites;
    const rt_candidate *best = all->list;
    int32_t columns = problem->judge->ties.vertices,
            *turned = RT_NEW(context, arena, int32_t, columns);
    bool *agrees = RT_NEW(context, arena, bool, columns);
    *vote = (rt_vote){columns, RT_NEW(context, arena, double, columns)};
    RT_CHECK(arena->status);
    /* The best has no vote, and the start votes in its place. */
    for (int i = 0; i < all->count; i++) {
        if (i == 0 ? problem->start_agreement == 0 : all->list[i].lineage == best->lineage)
            continue;
        memcpy(turned, i == 0 ? problem->start : all->list[i].site_of,
               sizeof *turned * (size_t)columns);
        rt_turn_like(sites, all->symmetries, best->site_of, columns, turned);
        for (int32_t column = 0; column < columns; column++)
            agrees[column] = turned[column] != RT_NO_SITE &&
                             rt_share_place(sites, turned[column], best->site_of[column]);
        rt_cast_vote(vote, agrees);
        if (i == 0)
            vote->agreement = fmin(vote->agreement, problem->start_agreement);
    }
    return RETINO_OK;
}
