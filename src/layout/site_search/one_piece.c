#include "layout/site_search/one_piece.h"

#include "layout/geometry/anchors.h"
#include "layout/lattice_search/search.h"
#include "layout/site_search/tournament.h"
#include "layout/site_search/tuning.h"

static retino_status turn_to_known(retino_context *context, rt_arena *arena,
                                   const rt_site_problem *problem, int32_t *cell_of,
                                   int32_t *missed) {
    const rt_sites *sites = problem->sites;
    rt_lattice_region region = sites->region;
    rt_anchors anchors;
    rt_turning turning;
    RT_CHECK(rt_new_anchors(context, arena, problem->known_count, &anchors));
    for (int32_t i = 0; i < problem->known_count; i++, anchors.count++) {
        anchors.column[i] = problem->known_column[i];
        anchors.point[i] = rt_point_of(&region, sites->cell_of[problem->known_site[i]]);
        rt_point_place(&region, anchors.point[i], anchors.place + (int64_t)i * sites->axes);
    }
    RT_CHECK(rt_turn_to_anchors(context, &anchors, &region, true, cell_of,
                                problem->usable->columns.count, &turning));
    *missed = problem->is_map_under_test ? 0 : turning.missed;
    return RETINO_OK;
}

retino_status rt_search_in_one_piece(retino_context *context, rt_arena *arena,
                                     const rt_site_problem *problem, rt_search_result *result,
                                     rt_site_doubts *doubts) {
    const rt_sites *sites = problem->sites;
    const rt_partner_graph *usable = problem->usable;
    if (sites->is_lattice) {
        rt_search_problem on_lattice = {.usable = usable,
                                        .region = sites->region,
                                        .cells = sites->count,
                                        .seed = problem->seed,
                                        .effort = problem->effort};
        int32_t missed = 0;
        RT_CHECK(rt_search(context, arena, &on_lattice, result));
        if (problem->known_count > 0)
            RT_CHECK(turn_to_known(context, arena, problem, result->site_of, &missed));
        /* That search closes up around vacant sites. */
        if (result->agreement >= LATTICE_SETTLED && missed == 0 &&
            usable->columns.count == sites->count && sites->count >= LARGE_LATTICE)
            return RETINO_OK;
    } else {
        *result =
            (rt_search_result){.region = sites->region,
                               .site_of = RT_NEW(context, arena, int32_t, usable->columns.count),
                               .confidence = RT_NEW(context, arena, double, usable->columns.count)};
        RT_CHECK(arena->status);
    }
    rt_site_problem with_costs = *problem;
    rt_site_costs costs;
    if (!problem->costs) {
        RT_CHECK(rt_find_site_costs(context, arena, usable, sites, &costs));
        with_costs.costs = &costs;
    }
    return rt_hold_tournament(context, &with_costs, result, doubts);
}
