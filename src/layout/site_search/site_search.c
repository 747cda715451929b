#include "layout/site_search/site_search.h"

#include "layout/columns/continuous_embedding.h"
#include "layout/site_search/by_part.h"
#include "layout/site_search/site_assignment.h"
#include "layout/site_search/tournament.h"
#include "layout/site_search/tuning.h"

static retino_status measure_match(retino_context *context, rt_arena *arena,
                                   const rt_site_problem *problem, rt_search_result *result) {
    rt_site_assignment state;
    RT_CHECK(rt_new_site_assignment(context, arena, problem->judge, result->site_of, &state));
    if (problem->evidence->is_gathered)
        RT_CHECK(rt_add_views(context, problem->evidence, problem->judge));
    rt_fit_judge(problem->judge, result->site_of);
    result->fit = rt_layout_match(&state);
    return RETINO_OK;
}

static bool parts_touch(const rt_judge *judge) {
    const int32_t *part_at = judge->array.parts.piece_of;
    for (int32_t site = 0; site < judge->sites->count; site++) {
        RT_EACH_LINK (near, &judge->closeness, site) {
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
    if (!problem->judge->array.share_signal ||
        (result->open_parts == 0 && !parts_touch(problem->judge)))
        return RETINO_OK;
    rt_search_result whole;
    rt_site_doubts of_whole = {0};
    RT_CHECK(rt_hold_tournament(context, arena, problem, &whole, &of_whole));
    RT_CHECK(measure_match(context, arena, problem, result));
    RT_CHECK(measure_match(context, arena, problem, &whole));
    if (whole.fit > result->fit - ROUNDING && of_whole.pieces <= 1) {
        *result = whole;
        *doubts = of_whole;
    }
    return RETINO_OK;
}

static void note_doubts(retino_context *context, const rt_site_problem *problem,
                        const rt_search_result *result, const rt_site_doubts *doubts) {
    /* A map settles the parts, and its check has a verdict of its own. */
    if (problem->is_start_a_map)
        return;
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
    if (problem->judge->sites->layers > 1)
        rt_note(context, RETINO_NOTE,
                "up to %d sites share a place; a column's confidence is in its place, and not in "
                "which of the sites there it has",
                problem->judge->sites->layers);
}

retino_status rt_search_sites(retino_context *context, rt_arena *arena,
                              const rt_site_problem *problem, rt_search_result *result) {
    rt_site_doubts doubts = {0};
    RT_CHECK((problem->judge->array.parts.count ? search_parts : rt_hold_tournament)(
        context, arena, problem, result, &doubts));
    note_doubts(context, problem, result, &doubts);
    return measure_match(context, arena, problem, result);
}
