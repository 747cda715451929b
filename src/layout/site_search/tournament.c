#include "layout/site_search/tournament.h"

#include "layout/site_search/starts.h"
#include "layout/site_search/trials.h"
#include "layout/site_search/tuning.h"

#include <string.h>

#define INDEPENDENT (-1) /* as a lineage: each run of the heat starts one of its own */

typedef struct tournament {
    const rt_site_problem *problem;
    rt_judge *judge;
    rt_arena arena;
    int32_t columns, pieces;
    rt_embedding outline;
    rt_site_runs runs; /* of the current heat */
    rt_candidates candidates;
    rt_vote vote; /* on the best of them */
    int heats;
    bool is_tried[RT_MOST_MIXED]; /* per view */
    int32_t *start;
} tournament;

static const rt_candidate *best_candidate(const tournament *self) {
    return self->candidates.list;
}

static const rt_site_assignment *leader(const tournament *self) {
    return &self->runs.runs->state;
}

/* The judge follows the leading run, for as long as that sets a record. */
static retino_status finish_heat(retino_context *context, tournament *self, int lineage) {
    double before, after = -INFINITY;
    do {
        rt_fit_judge(self->judge, leader(self)->placed.site_of);
        before = fmax(after, rt_measure_quality(self->problem, leader(self)));
        RT_CHECK(rt_run_round(context, &self->runs, (rt_round_plan)FULL_ROUND));
        after = self->runs.runs->standing.quality;
    } while (after > before + HELPFUL && after >= HOPELESS_MATCH &&
             rt_layout_match(leader(self)) < 1);
    for (const rt_site_run *run = self->runs.runs; run < self->runs.runs + self->runs.count; run++)
        RT_CHECK(rt_keep_candidate(context, &self->candidates, run,
                                   lineage == INDEPENDENT ? run->standing.number : lineage));
    self->runs.count = 0;
    return rt_hold_vote(context, &self->arena, &self->candidates, &self->vote);
}

/* The golden ratio spreads the heats' phases evenly, however many there are. */
static retino_status run_heat(retino_context *context, tournament *self, const double *points,
                              int lineage) {
    rt_start_turn turn = {0, rt_count_turns(self->outline.dims, TURNS),
                          fmod(self->heats * 0.618034, 1)};
    for (; turn.number < turn.count; turn.number++) {
        RT_CHECK(
            rt_start_in_turn(context, &self->outline, points, self->columns, turn, self->start));
        RT_CHECK(rt_add_site_run(context, &self->runs, self->start));
    }
    for (int i = 0; self->heats > 0 && i < SEEDS; i++) {
        RT_CHECK(rt_add_site_run(context, &self->runs, self->start));
        self->runs.runs[self->runs.count - 1].is_seed = true;
    }
    self->heats++;
    RT_CHECK(rt_run_round(context, &self->runs, (rt_round_plan)OPENING_ROUND));
    return finish_heat(context, self, lineage);
}

/* The most promising view that is unlike those tried so far. When none is left, each has another
 * turn. */
static void judge_by_next_view(tournament *self) {
    const rt_mixture *views = &self->judge->views;
    int view = 0;
    while (view < views->count && self->is_tried[view])
        view++;
    view = view < views->count ? view : self->heats / 2 % views->count;
    for (int other = 0; other < views->count; other++)
        self->is_tried[other] |= views->cosines[view][other] > ALIKE_VIEWS;
    rt_judge_by_view(self->judge, view);
}

/* From an embedding of the ties as the judge mixes them now. */
static retino_status start_afresh(retino_context *context, tournament *self) {
    rt_embedding embedded;
    int32_t pieces;
    RT_CHECK(rt_outline_columns(context, &self->arena, &self->judge->ties, self->outline.dims,
                                &embedded, &pieces));
    self->pieces = self->pieces ? RT_MIN(self->pieces, pieces) : pieces;
    return run_heat(context, self, embedded.points, INDEPENDENT);
}

/* The best candidate is a truer embedding than any view's, and may still be turned wrongly. */
static retino_status start_from_best(retino_context *context, tournament *self) {
    int64_t dims = self->outline.dims;
    const rt_candidate *best = best_candidate(self);
    double *points = RT_NEW_2D(context, &self->arena, double, self->columns, dims);
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; i < self->columns * dims; i++)
        points[i] = self->outline.points[best->site_of[i / dims] * dims + i % dims];
    RT_CHECK(rt_add_site_run(context, &self->runs, best->site_of));
    return run_heat(context, self, points, best->lineage);
}

/* The start itself is a candidate too. Columns without a site get those that are left. */
static retino_status start_from(retino_context *context, tournament *self, const int32_t *start,
                                int lineage) {
    rt_assignment given;
    RT_CHECK(rt_new_assignment(context, &self->arena, self->columns, self->judge->sites->count,
                               start, &given));
    for (int32_t column = 0, site = 0; column < self->columns; column++) {
        while (given.site_of[column] == RT_NO_SITE && given.column_at[site] != RT_NO_COLUMN)
            site++;
        given.site_of[column] =
            given.site_of[column] == RT_NO_SITE ? site++ : given.site_of[column];
    }
    for (int i = 0; i < FINALISTS; i++)
        RT_CHECK(rt_add_site_run(context, &self->runs, given.site_of));
    RT_CHECK(rt_keep_candidate(context, &self->candidates, self->runs.runs, lineage));
    return finish_heat(context, self, lineage);
}

/* Judges the candidates again, after a change in the views or in what is pinned. The first few
 * search on. */
static retino_status reconsider(retino_context *context, tournament *self, int searched) {
    rt_candidates *all = &self->candidates, before = *all;
    *all = (rt_candidates){before.arena, before.problem, before.symmetries};
    for (int i = 0; i < before.count; i++) {
        int lineage = before.list[i].lineage;
        RT_CHECK(rt_add_site_run(context, &self->runs, before.list[i].site_of));
        RT_CHECK(i < searched ? finish_heat(context, self, lineage)
                              : rt_keep_candidate(context, all, self->runs.runs, lineage));
        self->runs.count = 0;
    }
    return before.count > 0 ? rt_hold_vote(context, &self->arena, all, &self->vote) : RETINO_OK;
}

static bool is_settled(const tournament *self, int idle) {
    double match = best_candidate(self)->standing.quality;
    bool is_found_twice = self->vote.agreement >= RT_SURE;
    int patience = RT_MAX(RT_MIN(PATIENT_COLUMNS / self->columns, CYCLE * CYCLE), CYCLE);
    patience = self->problem->effort == RETINO_EFFORT_QUICK ? 1 : patience;
    if (is_found_twice ? match >= CLEAN_MATCH : self->heats >= CYCLE - 1 && match < HOPELESS_MATCH)
        return true;
    return idle >= (is_found_twice ? (patience + 1) / 2 : patience) || self->heats >= 3 * patience;
}

/* Heats go in a cycle: afresh in one view, afresh in the mix that suits the best candidate, afresh
 * in another view, and from the best candidate. The plain values come first, and may be enough. */
static retino_status run_heats(retino_context *context, tournament *self) {
    rt_evidence *evidence = self->problem->evidence;
    if (evidence->is_gathered)
        RT_CHECK(rt_add_views(context, evidence, self->judge));
    if (self->problem->start)
        RT_CHECK(start_from(context, self, self->problem->start, RT_START_LINEAGE));
    if (self->problem->grown)
        RT_CHECK(start_from(context, self, self->problem->grown, self->runs.started));
    for (int idle = 0; !is_settled(self, idle);) {
        if (self->heats == 1) {
            RT_CHECK(rt_add_views(context, evidence, self->judge));
            RT_CHECK(reconsider(context, self, 0));
        }
        double before = self->heats ? best_candidate(self)->standing.quality : -INFINITY;
        if (self->heats % 2)
            rt_fit_judge(self->judge, best_candidate(self)->site_of);
        else
            judge_by_next_view(self);
        RT_CHECK(
            (self->heats % CYCLE == CYCLE - 1 ? start_from_best : start_afresh)(context, self));
        idle = best_candidate(self)->standing.quality > before + HELPFUL ? 0 : idle + 1;
    }
    return RETINO_OK;
}

static retino_status pin_anchors(retino_context *context, tournament *self,
                                 rt_site_doubts *doubts) {
    const rt_site_problem *problem = self->problem;
    double unpinned = best_candidate(self)->standing.quality;
    bool is_met = true, is_trusted = self->vote.agreement >= RT_GRID_AGREEMENT;
    self->runs.is_pinned = RT_NEW(context, &self->arena, bool, self->columns);
    RT_CHECK(self->arena.status);
    for (int32_t i = 0; i < problem->known_count; i++) {
        self->runs.is_pinned[problem->known_column[i]] = true;
        is_met &= best_candidate(self)->site_of[problem->known_column[i]] == problem->known_site[i];
    }
    RT_CHECK(reconsider(context, self, is_met ? 0 : FINALISTS));
    RT_CHECK(rt_add_site_run(context, &self->runs, best_candidate(self)->site_of));
    rt_fit_judge(self->judge, best_candidate(self)->site_of);
    for (int32_t i = 0; is_trusted && i < problem->known_count; i++)
        doubts->strays +=
            rt_column_match(leader(self), problem->known_column[i]) < STRAY_MATCH * unpinned;
    return RETINO_OK;
}

static retino_status give_result(retino_context *context, tournament *self,
                                 rt_search_result *result) {
    const rt_site_problem *problem = self->problem;
    double *stability = result->confidence;
    RT_CHECK(rt_run_trials(context, &self->candidates, &self->runs, stability));
    memcpy(result->site_of, best_candidate(self)->site_of, sizeof(int32_t) * (size_t)self->columns);
    result->agreement = self->vote.agreement;
    for (int32_t column = 0; column < self->columns; column++)
        result->confidence[column] = rt_confidence(
            result->agreement, rt_share_of_votes(&self->vote, column), stability[column]);
    rt_doubt_small_core(result->confidence, self->columns);
    for (int32_t i = 0; i < problem->known_count; i++)
        result->confidence[problem->known_column[i]] = 1;
    return problem->is_start_a_map ? rt_turn_to_map(context, &self->candidates, result->site_of)
                                   : RETINO_OK;
}

retino_status rt_hold_tournament(retino_context *context, rt_arena *arena,
                                 const rt_site_problem *problem, rt_search_result *result,
                                 rt_site_doubts *doubts) {
    retino_status status;
    tournament self = {problem, problem->judge, .columns = problem->judge->ties.vertices};
    *result = (rt_search_result){.site_of = RT_NEW(context, arena, int32_t, self.columns),
                                 .confidence = RT_NEW(context, arena, double, self.columns)};
    self.candidates = (rt_candidates){&self.arena, problem, &self.runs.symmetries};
    self.start = RT_NEW(context, &self.arena, int32_t, self.columns);
    RT_TRY(arena->status);
    RT_TRY(rt_outline_sites(context, &self.arena, problem->judge->sites, &self.outline));
    int most = RT_MAX(rt_count_turns(self.outline.dims, TURNS) + 1 + SEEDS, TRIALS);
    RT_TRY(rt_new_site_runs(context, &self.arena, problem, &self.outline, most, &self.runs));
    RT_TRY(run_heats(context, &self));
    doubts->pieces = RT_MAX(doubts->pieces, self.pieces);
    if (problem->known_count > 0)
        RT_TRY(pin_anchors(context, &self, doubts));
    status = give_result(context, &self, result);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
