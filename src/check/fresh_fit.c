#include "check/fresh_fit.h"

#include "check/tuning.h"
#include "core/held_notes.h"
#include "layout/geometry/symmetries.h"
#include "layout/search/assignment.h"
#include "layout/site_search/site_search.h"

#include <string.h>

/* Counts the columns that stay, and the pairs of successive channels that stay so. A block that was
 * only moved keeps its order, which its mirror image does not. */
static int64_t count_kept(const rt_correlations *columns, const int32_t *given,
                          const int32_t *site_of, const int32_t *image, int32_t *holder,
                          int32_t *source) {
    int64_t kept = 0, width = columns->moments->columns;
    memset(source, RT_NO_COLUMN, sizeof *source * (size_t)width);
    for (int32_t a = 0; a < columns->count; a++) {
        source[columns->column[a]] = holder[image[site_of[a]]];
        kept += image[site_of[a]] == given[a];
    }
    for (int64_t column = 1; column < width; column++)
        kept += source[column - 1] != RT_NO_COLUMN && source[column] == source[column - 1] + 1;
    return kept;
}

static retino_status follow_map(retino_context *context, rt_arena *arena,
                                const rt_site_problem *problem, const int32_t *found,
                                int32_t *site_of) {
    const rt_sites *sites = problem->sites;
    const rt_correlations *columns = &problem->usable->columns;
    rt_symmetries symmetries;
    int32_t *holder = RT_NEW(context, arena, int32_t, sites->count);
    int32_t *source = RT_NEW(context, arena, int32_t, columns->moments->columns);
    RT_CHECK(rt_find_symmetries(context, arena, sites, &symmetries));
    memset(holder, RT_NO_COLUMN, sizeof *holder * (size_t)sites->count);
    for (int32_t a = 0; a < columns->count; a++)
        holder[problem->known_site[a]] = columns->column[a];
    int64_t most = -1;
    for (int i = 0; i < symmetries.count; i++) {
        const int32_t *image = symmetries.image[i];
        int64_t kept = count_kept(columns, problem->known_site, found, image, holder, source);
        for (int32_t a = 0; kept > most && a < columns->count; a++)
            site_of[a] = image[found[a]];
        most = RT_MAX(most, kept);
    }
    return RETINO_OK;
}

/* `problem` has the map for its known sites. What the search would warn a fit's user of is left to
 * the verdict. */
static retino_status search(retino_context *context, rt_arena *arena, rt_site_problem problem,
                            int32_t *site_of, double *confidence) {
    int32_t *all = RT_NEW(context, arena, int32_t, problem.known_count);
    rt_search_result found;
    rt_held_notes dropped;
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < problem.known_count; a++)
        all[a] = a;
    problem.known_column = all;
    problem.is_map_under_test = true;
    rt_hold_notes(context, arena, &dropped);
    retino_status status = rt_search_sites(context, arena, &problem, &found);
    rt_stop_holding(&dropped);
    RT_CHECK(status);
    for (int32_t a = 0; a < problem.known_count; a++)
        site_of[a] = found.site_of[a] = problem.sites->site_in[found.site_of[a]];
    memcpy(confidence, found.confidence, sizeof *confidence * (size_t)problem.known_count);
    return follow_map(context, arena, &problem, found.site_of, site_of);
}

/* Layers that share no signal can each be mirrored alone, as shanks can. */
static const rt_pieces *parts_of(const rt_site_costs *costs) {
    return costs->array.are_layers ? &costs->array.parts : &costs->sites->parts;
}

static int32_t most_tied_part(const rt_site_costs *costs, const int32_t *part_of, int32_t column) {
    int32_t best = part_of[column];
    float most = 0;
    RT_EACH_LINK (candidate, &costs->ties, column) {
        float sum = 0;
        RT_EACH_LINK (tie, &costs->ties, column) {
            sum += part_of[tie->to] == part_of[candidate->to] ? tie->weight * tie->weight : 0;
        }
        best = sum > most ? part_of[candidate->to] : best;
        most = fmaxf(most, sum);
    }
    return best;
}

/* A large block on the wrong shank is tied mostly to itself, so only the groups that the recording
 * forms can show it. Each takes the free part in which the map has most of it. */
static retino_status follow_groups(retino_context *context, rt_arena *arena,
                                   const rt_array_parts *array, int32_t columns, int32_t *part_of) {
    const int32_t *group_of = array->groups.piece_of;
    int32_t parts = array->parts.count, count = 0;
    rt_keyed *pairs = RT_NEW(context, arena, rt_keyed, columns);
    rt_ranked *claims = RT_NEW(context, arena, rt_ranked, columns);
    int32_t *choice = RT_NEW(context, arena, int32_t, array->groups.count); /* its part + 1 */
    bool *is_taken = RT_NEW(context, arena, bool, parts);
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < columns; a++)
        pairs[a] = (rt_keyed){(uint64_t)group_of[a] * (uint64_t)parts + (uint64_t)part_of[a], a};
    rt_sort_keyed(pairs, columns);
    for (int32_t i = 0; i < columns; i++) {
        if (i == 0 || pairs[i].key != pairs[i - 1].key)
            claims[count++].index = (int32_t)pairs[i].index;
        claims[count - 1].cost--;
    }
    rt_rank(claims, count);
    for (const rt_ranked *claim = claims; claim < claims + count; claim++) {
        int32_t group = group_of[claim->index], part = part_of[claim->index];
        if (group < parts && !choice[group] && !is_taken[part]) {
            choice[group] = part + 1;
            is_taken[part] = true;
        }
    }
    for (int32_t a = 0; a < columns; a++)
        part_of[a] = choice[group_of[a]] ? choice[group_of[a]] - 1 : part_of[a];
    return RETINO_OK;
}

/* Columns join the part that they are most tied to, on the sites that others have left. */
static retino_status regroup(retino_context *context, rt_arena *arena, const rt_site_costs *costs,
                             rt_assignment *placed) {
    const int32_t *part_at = parts_of(costs)->piece_of;
    int32_t *part_of = RT_NEW(context, arena, int32_t, placed->columns);
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < placed->columns; a++)
        part_of[a] = part_at[placed->site_of[a]];
    if (costs->array.parts.count)
        RT_CHECK(follow_groups(context, arena, &costs->array, placed->columns, part_of));
    for (int64_t step = 0; step < (int64_t)REGROUPINGS * placed->columns; step++)
        part_of[step % placed->columns] =
            most_tied_part(costs, part_of, (int32_t)(step % placed->columns));
    for (int32_t a = 0; a < placed->columns; a++) {
        /* A site that another stray has is taken before a vacant one. */
        for (int32_t step = 0;
             part_at[placed->site_of[a]] != part_of[a] && step < 2 * placed->sites; step++) {
            int32_t site = step % placed->sites, other = placed->column_at[site];
            if (part_at[site] == part_of[a] &&
                (other == RT_NO_COLUMN ? step >= placed->sites : part_of[other] != part_of[a]))
                rt_move_column(placed, a, site);
        }
    }
    return RETINO_OK;
}

static retino_status fit_part(retino_context *context, const rt_fresh_problem *whole,
                              const rt_assignment *placed, int32_t part, int32_t *site_of,
                              double *confidence) {
    retino_status status;
    rt_arena arena = {0};
    const rt_sites *sites = whole->costs->sites;
    const rt_pieces *parts = parts_of(whole->costs);
    const rt_correlations *columns = &whole->graph->columns;
    int32_t size = parts->size[part], count = 0, known = 0;
    int32_t *chosen = RT_NEW(context, &arena, int32_t, size),
            *given = RT_NEW_2D(context, &arena, int32_t, 2, size);
    int32_t *index = RT_NEW(context, &arena, int32_t, sites->count);
    bool *is_inside = RT_NEW(context, &arena, bool, columns->moments->columns);
    double *own_confidence = RT_NEW(context, &arena, double, size);
    rt_sites own_sites;
    rt_partner_graph graph;
    RT_TRY(arena.status);
    for (int32_t site = 0; site < sites->count; site++)
        if (parts->piece_of[site] == part)
            chosen[index[site] = count++] = site;
    for (int32_t a = 0; a < columns->count; a++)
        if ((is_inside[columns->column[a]] = parts->piece_of[placed->site_of[a]] == part))
            given[known++] = index[placed->site_of[a]];
    if (known < LEAST_FITTED)
        goto cleanup;
    RT_TRY(rt_select_sites(context, &arena, sites, chosen, count, &own_sites));
    RT_TRY(rt_narrow_partner_graph(context, &arena, *whole->graph, is_inside, &graph));
    int32_t *fitted = given + size;
    RT_TRY(search(context, &arena,
                  (rt_site_problem){&graph, &own_sites, NULL, whole->seed, whole->effort, known,
                                    .known_site = given},
                  fitted, own_confidence));
    for (int32_t a = 0; a < columns->count; a++) {
        if (!is_inside[columns->column[a]])
            continue;
        site_of[a] = chosen[*fitted++];
        confidence[a] = *own_confidence++;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_fit_afresh(retino_context *context, const rt_fresh_problem *problem,
                            int32_t *site_of, double *confidence) {
    retino_status status;
    rt_arena arena = {0};
    const rt_sites *sites = problem->costs->sites;
    const rt_pieces *parts = parts_of(problem->costs);
    int32_t columns = problem->graph->columns.count;
    rt_assignment placed;
    if (parts->count < 2) {
        status = search(context, &arena,
                        (rt_site_problem){problem->graph, sites, problem->costs, problem->seed,
                                          problem->effort, columns, .known_site = problem->given},
                        site_of, confidence);
        goto cleanup;
    }
    RT_TRY(rt_new_assignment(context, &arena, columns, sites->count, problem->given, &placed));
    RT_TRY(regroup(context, &arena, problem->costs, &placed));
    memcpy(site_of, placed.site_of, sizeof *site_of * (size_t)columns);
    for (int32_t a = 0; a < columns; a++)
        confidence[a] = 1;
    for (int32_t part = 0; part < parts->count && parts->size[part] >= LEAST_FITTED; part++)
        RT_TRY(fit_part(context, problem, &placed, part, site_of, confidence));
cleanup:
    rt_arena_free(&arena);
    return status;
}
