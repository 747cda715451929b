#include "layout/site_search/tournament.h"

#include "layout/columns/continuous_embedding.h"
#include "layout/site_search/confidence.h"
#include "layout/site_search/rounds.h"
#include "layout/site_search/starts.h"
#include "layout/site_search/tuning.h"
#include "stats/partners/affinity.h"

#include <string.h>

typedef struct tournament {
    const rt_site_problem *problem;
    rt_site_doubts *doubts;
    rt_arena arena;
    int32_t columns;
    rt_embedding outline;
    rt_site_runs all; /* the finalists, best first, and then the runs of the current heat */
    int finalists, lattice_lineage;
    double
        usual_quality; /* of a start from the embedding, nearly all of which are turned wrongly */
    int32_t *start, *on_lattice;

    int32_t *rivals; /* MOST_RIVALS x columns, overwritten in turn */
    int rival_count;

    /* Of the latest comparison with the best run. */
    bool *agrees;
    int32_t agreeing;
} tournament;

static const rt_site_run *best_run(const tournament *self) {
    return &self->all.runs[0];
}

static retino_status add_given_starts(retino_context *context, tournament *self,
                                      const rt_search_result *result) {
    const rt_site_problem *problem = self->problem;
    if (problem->is_map_under_test)
        RT_CHECK(rt_add_site_run(context, &self->all, problem->known_site, -1));
    if (!problem->sites->is_lattice)
        return RETINO_OK;
    self->on_lattice = RT_NEW(context, &self->arena, int32_t, self->columns);
    RT_CHECK(self->arena.status);
    for (int32_t column = 0; column < self->columns; column++)
        self->on_lattice[column] = problem->sites->site_in[result->site_of[column]];
    self->lattice_lineage = self->all.started;
    return rt_add_site_run(context, &self->all, self->on_lattice, -1);
}

static retino_status add_turns(retino_context *context, tournament *self, const double *points,
                               double phase, int lineage) {
    const rt_site_problem *problem = self->problem;
    rt_start_turn turn = {0, rt_count_turns(self->outline.dims, TURNS), phase};
    for (; turn.number < turn.count; turn.number++) {
        RT_CHECK(
            rt_start_in_turn(context, &self->outline, points, self->columns, turn, self->start));
        RT_CHECK(rt_add_site_run(context, &self->all, self->start, lineage));
    }
    if (problem->known_count == 0)
        return RETINO_OK;
    RT_CHECK(rt_start_at_anchors(context, &self->outline, points, self->columns,
                                 problem->known_column, problem->known_site, problem->known_count,
                                 self->start));
    return rt_add_site_run(context, &self->all, self->start, lineage);
}

/* The best run is a truer embedding than the first, and may still be turned wrongly. */
static retino_status turn_the_best(retino_context *context, tournament *self, double phase) {
    int64_t dims = self->outline.dims;
    const int32_t *site_of = best_run(self)->state.placed.site_of;
    double *points = RT_NEW_2D(context, &self->arena, double, self->columns, dims);
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; i < self->columns * dims; i++)
        points[i] = self->outline.points[site_of[i / dims] * dims + i % dims];
    return add_turns(context, self, points, phase, best_run(self)->lineage);
}

static bool has_locked(const tournament *self) {
    return 1 - best_run(self)->standing.quality < LOCKED * (1 - self->usual_quality);
}

/* Finalists end up alike, so those that drop out are kept to judge the winner by. */
static void keep_rivals(tournament *self, int first) {
    for (int i = first; i < self->all.count; i++)
        memcpy(self->rivals + (int64_t)(self->rival_count++ % MOST_RIVALS) * self->columns,
               self->all.runs[i].state.placed.site_of,
               sizeof *self->rivals * (size_t)self->columns);
}

static retino_status run_finals(retino_context *context, tournament *self) {
    rt_rank_runs(self->all.runs, self->all.count, sizeof *self->all.runs);
    keep_rivals(self, FINALISTS);
    double before = -INFINITY;
    for (int round = 0;
         round < MOST_FINAL_ROUNDS && best_run(self)->standing.quality > before + HELPFUL;
         round++) {
        before = best_run(self)->standing.quality;
        self->all.count = RT_MIN(self->all.count, FINALISTS);
        RT_CHECK(rt_run_round(context, &self->all, 0, (rt_round_plan)FINAL_ROUND));
    }
    self->finalists = self->all.count;
    return RETINO_OK;
}

/* Heats start from the embedding and from the best run by turns. The golden ratio spreads their
 * phases evenly, however many there are. */
static retino_status run_heat(retino_context *context, tournament *self, const double *embedded,
                              int heat) {
    double phase = fmod((heat >> 1) * 0.618034, 1);
    RT_CHECK(heat % 2 ? turn_the_best(context, self, phase)
                      : add_turns(context, self, embedded, phase, -1));
    for (int i = 0; heat > 0 && i < SEEDS; i++) {
        RT_CHECK(rt_add_site_run(context, &self->all, self->start, -1));
        self->all.runs[self->all.count - 1].is_seed = true;
    }
    int count = self->all.count;
    RT_CHECK(rt_run_round(context, &self->all, self->finalists, (rt_round_plan)OPENING_ROUND));
    if (heat == 0)
        self->usual_quality = self->all.runs[count / 2].standing.quality;
    RT_CHECK(rt_run_round(context, &self->all, self->finalists, (rt_round_plan)SECOND_ROUND));
    return run_finals(context, self);
}

static retino_status run_heats(retino_context *context, tournament *self) {
    const rt_site_problem *problem = self->problem;
    rt_embedding embedded;
    int32_t pieces;
    RT_CHECK(rt_embed_continuously(context, &self->arena, problem->usable,
                                   &problem->costs->affinity, self->outline.dims, &embedded,
                                   &pieces));
    self->doubts->pieces = RT_MAX(self->doubts->pieces, pieces);
    int patience = RT_MAX(RT_MIN(PATIENT_COLUMNS / self->columns, MOST_PATIENCE), LEAST_PATIENCE);
    int most = problem->effort == RETINO_EFFORT_QUICK ? 1 : 3 * patience;
    double best = -INFINITY;
    for (int heat = 0, idle = 0; idle < patience && heat < most; heat++) {
        RT_CHECK(run_heat(context, self, embedded.points, heat));
        if (has_locked(self))
            break;
        idle = best_run(self)->standing.quality > best + HELPFUL ? 0 : idle + 1;
        best = best_run(self)->standing.quality;
        patience = best >= CLEAN_QUALITY ? LEAST_PATIENCE : patience;
    }
    return RETINO_OK;
}

/* The mean of -ln(the variance that a column's neighbours leave unexplained). */
static double measure_prediction(const rt_site_problem *problem, const rt_assignment *placed) {
    const rt_sites *sites = problem->sites;
    double sum = 0;
    for (int32_t column = 0; column < placed->columns; column++) {
        int32_t others[RIM];
        int count = 0;
        for (int i = 0; i < RT_MIN(RIM, sites->near_count); i++) {
            others[count] =
                placed->column_at[rt_near_sites(sites, placed->site_of[column])[i].index];
            count += others[count] != RT_NO_COLUMN;
        }
        sum -= log(rt_residual_variance(&problem->usable->columns, column, others, count,
                                        PREDICTION_RIDGE));
    }
    return sum / placed->columns;
}

static retino_status compare_with_best(retino_context *context, tournament *self,
                                       const int32_t *site_of) {
    return rt_compare_layouts(context, self->problem->sites, best_run(self)->state.placed.site_of,
                              site_of, self->columns, self->agrees, &self->agreeing);
}

/* The score takes a signal to spread alike in all directions, which along a muscle it does not. The
 * lattice's search assumes no such thing. So where it was sure, the best run may only mend details,
 * and only so that neighbours predict each other better. */
static retino_status defer_to_lattice(retino_context *context, tournament *self) {
    const rt_site_problem *problem = self->problem;
    RT_CHECK(compare_with_best(context, self, self->on_lattice));
    RT_CHECK(rt_add_site_run(context, &self->all, self->on_lattice, self->lattice_lineage));
    rt_site_run *best = self->all.runs, *own = &self->all.runs[--self->all.count];
    double gain = measure_prediction(problem, &best->state.placed) -
                  measure_prediction(problem, &own->state.placed);
    if (self->agreeing < MOSTLY * self->columns ||
        gain < (rt_has_spare_sites(problem->costs) ? -CLOSING_UP : LEAST_GAIN)) {
        rt_reassign(&best->state.placed, self->on_lattice);
        best->lineage = own->lineage;
    }
    return RETINO_OK;
}

static bool meets_anchors(const rt_site_problem *problem, const int32_t *site_of) {
    for (int32_t i = 0; !problem->is_map_under_test && i < problem->known_count; i++)
        if (site_of[problem->known_column[i]] != problem->known_site[i])
            return false;
    return true;
}

static retino_status meet_anchors(retino_context *context, tournament *self) {
    const rt_site_problem *problem = self->problem;
    /* A mirror image of the best run may meet them as it stands. */
    RT_CHECK(turn_the_best(context, self, 0));
    rt_rank_runs(self->all.runs, self->all.count, sizeof *self->all.runs);
    self->all.count = RT_MIN(self->all.count, FINALISTS);
    double unpinned = 2 * rt_site_score(&best_run(self)->state) / self->columns;
    RT_CHECK(rt_pin_anchors(context, &self->all));
    RT_CHECK(run_finals(context, self));
    int strays = 0;
    for (int32_t i = 0; i < problem->known_count; i++)
        strays += rt_column_match(&best_run(self)->state, problem->known_column[i]) <
                  STRAY_MATCH * unpinned;
    if (unpinned >= TRUSTED_QUALITY)
        self->doubts->strays += strays;
    return RETINO_OK;
}

/* A layout that misses the anchors is no rival. */
static retino_status find_confidence(retino_context *context, tournament *self,
                                     double *confidence) {
    const rt_site_problem *problem = self->problem;
    const rt_site_assignment *best = &best_run(self)->state;
    rt_change layout;
    RT_CHECK(rt_new_change(context, &self->arena, problem->costs,
                           2 * rt_site_score(best) / self->columns, best->placed.site_of, &layout));
    RT_CHECK(rt_judge_swaps(context, &layout, confidence));
    keep_rivals(self, 1);
    for (int64_t i = 0; i < RT_MIN(self->rival_count, MOST_RIVALS); i++) {
        const int32_t *rival = self->rivals + i * self->columns;
        if (meets_anchors(problem, rival))
            RT_CHECK(rt_judge_rival(context, &layout, rival, confidence));
    }
    for (int32_t i = 0; !problem->is_map_under_test && i < problem->known_count; i++)
        rt_judge_anchor(&layout, problem->known_column[i], confidence);
    rt_judge_islands(self->columns, confidence);
    return RETINO_OK;
}

/* Runs that come from the best one have no vote. What the lattice's search was sure of stays so,
 * where the best run bears it out. */
static retino_status judge(retino_context *context, tournament *self, rt_search_result *result) {
    const rt_site_run *best = best_run(self);
    bool *agrees = self->agrees;
    rt_vote vote = {self->columns, VOTE_SHARPNESS,
                    RT_NEW(context, &self->arena, double, self->columns)};
    RT_CHECK(self->arena.status);
    for (const rt_site_run *run = best; run < best + self->all.count; run++) {
        if (run->lineage == best->lineage)
            continue;
        RT_CHECK(compare_with_best(context, self, run->state.placed.site_of));
        rt_cast_vote(&vote, agrees);
    }
    RT_CHECK(find_confidence(context, self, vote.support));
    memset(agrees, 0, (size_t)self->columns);
    if (self->on_lattice)
        RT_CHECK(compare_with_best(context, self, self->on_lattice));

    for (int32_t column = 0; column < self->columns; column++) {
        result->site_of[column] = self->problem->sites->cell_of[best->state.placed.site_of[column]];
        result->confidence[column] =
            fmax(result->confidence[column] * agrees[column], vote.support[column]);
    }
    for (int32_t i = 0; !self->problem->is_map_under_test && i < self->problem->known_count; i++)
        result->confidence[self->problem->known_column[i]] = 1;
    double borne_out = self->on_lattice ? (double)self->agreeing / self->columns : 0;
    result->agreement = fmax(vote.agreement, fmin(result->agreement, borne_out));
    result->is_grid = result->is_grid && result->agreement >= RT_GRID_AGREEMENT;
    return RETINO_OK;
}

retino_status rt_hold_tournament(retino_context *context, const rt_site_problem *problem,
                                 rt_search_result *result, rt_site_doubts *doubts) {
    retino_status status;
    tournament self = {problem, doubts, .columns = problem->usable->columns.count};
    self.agrees = RT_NEW(context, &self.arena, bool, self.columns);
    self.rivals = RT_NEW_2D(context, &self.arena, int32_t, MOST_RIVALS, self.columns);
    self.start = RT_NEW(context, &self.arena, int32_t, self.columns);
    RT_TRY(self.arena.status);
    RT_TRY(rt_outline_sites(context, &self.arena, problem->sites, &self.outline));
    int most = FINALISTS + rt_count_turns(self.outline.dims, TURNS) + 1 + SEEDS;
    RT_TRY(rt_new_site_runs(context, &self.arena, problem, &self.outline, most, &self.all));
    RT_TRY(add_given_starts(context, &self, result));
    bool is_sure = result->agreement >= LATTICE_CLOSE;
    RT_TRY((is_sure && self.columns >= LARGE_LATTICE ? run_finals : run_heats)(context, &self));
    if (is_sure)
        RT_TRY(defer_to_lattice(context, &self));
    if (!meets_anchors(problem, best_run(&self)->state.placed.site_of))
        RT_TRY(meet_anchors(context, &self));
    status = judge(context, &self, result);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
