#include "layout/site_search/site_search.h"

#include "layout/columns/continuous_embedding.h"
#include "layout/site_search/by_part.h"
#include "layout/site_search/one_piece.h"
#include "layout/site_search/site_assignment.h"
#include "layout/site_search/tuning.h"

static retino_status measure_quality(retino_context *context, rt_arena *arena,
                                     const rt_site_problem *problem, const rt_search_result *result,
                                     double *quality) {
    int32_t columns = problem->usable->columns.count;
    int32_t *site_of = RT_NEW(context, arena, int32_t, columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < columns; column++)
        site_of[column] = problem->sites->site_in[result->site_of[column]];
    rt_site_assignment state;
    RT_CHECK(rt_new_site_assignment(context, arena, problem->costs, site_of, &state));
    *quality = 2 * rt_site_score(&state) / columns;
    return RETINO_OK;
}

static bool parts_touch(const rt_site_costs *costs) {
    const int32_t *part_at = costs->array.parts.piece_of;
    for (int32_t site = 0; site < costs->sites->count; site++) {
        RT_EACH_LINK (near, &costs->closeness, site) {
            if (part_at[near->to] != part_at[site])
                return true;
        }
    }
    return false;
}

/* Signal that parts share may say how they lie to each other, so the whole is tried too. */
static retino_status search_parts(retino_context *context, rt_arena *arena,
                                  const rt_site_problem *problem, rt_search_result *result,
                                  rt_site_doubts *doubts) {
    RT_CHECK(rt_search_by_part(context, arena, problem, result, doubts));
    if (!problem->costs->array.share_signal ||
        (result->open_parts == 0 && !parts_touch(problem->costs)))
        return RETINO_OK;
    rt_search_result whole;
    rt_site_doubts of_whole = {0};
    double apart, together;
    RT_CHECK(rt_search_in_one_piece(context, arena, problem, &whole, &of_whole));
    RT_CHECK(measure_quality(context, arena, problem, result, &apart));
    RT_CHECK(measure_quality(context, arena, problem, &whole, &together));
    if (together > apart - LEAST_GAIN && of_whole.pieces <= 1) {
        *result = whole;
        *doubts = of_whole;
    }
    return RETINO_OK;
}

static void note_doubts(retino_context *context, const rt_site_problem *problem,
                        const rt_search_result *result, const rt_site_doubts *doubts) {
    rt_note_pieces(context, doubts->pieces);
    if (doubts->strays > 0)
        rt_note(context, RETINO_WARNING,
                "the recording puts %d of the %d anchors elsewhere; check them, as the layout was "
                "bent to meet them",
                doubts->strays, problem->known_count);
    if (result->open_parts > 0)
        rt_note(context, RETINO_WARNING,
                "the array has %d parts, each laid out by itself; for %d of them, which part it is "
                "or how it is turned is a guess, which three anchors in each would settle",
                result->parts, result->open_parts);
    if (problem->sites->layers > 1 && !problem->is_map_under_test)
        rt_note(context, RETINO_NOTE,
                "up to %d sites share a place; a column's confidence is in its place, and not in "
                "which of the sites there it has",
                problem->sites->layers);
}

retino_status rt_search_sites(retino_context *context, rt_arena *arena,
                              const rt_site_problem *problem, rt_search_result *result) {
    rt_site_problem posed = *problem;
    rt_site_costs costs;
    rt_site_doubts doubts = {0};
    if (!problem->costs && problem->sites->parts.count + problem->sites->layers > 2) {
        RT_CHECK(rt_find_site_costs(context, arena, problem->usable, problem->sites, &costs));
        posed.costs = &costs;
    }
    /* A map under test says which part is which, and is where the search starts. */
    bool has_parts = posed.costs && posed.costs->array.parts.count && !posed.is_map_under_test;
    RT_CHECK((has_parts ? search_parts : rt_search_in_one_piece)(context, arena, &posed, result,
                                                                 &doubts));
    note_doubts(context, problem, result, &doubts);
    return RETINO_OK;
}
