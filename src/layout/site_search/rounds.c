#include "layout/site_search/rounds.h"

#include "core/pool.h"
#include "layout/site_search/tuning.h"
#include "manifold/space.h"

#include <string.h>

retino_status rt_new_site_runs(retino_context *context, rt_arena *arena,
                               const rt_site_problem *problem, const rt_embedding *outline,
                               int most, rt_site_runs *runs) {
    *runs = (rt_site_runs){.problem = problem,
                           .arena = arena,
                           .graduation = RT_NEW(context, arena, rt_graduation *, context->threads),
                           .regrowth = RT_NEW(context, arena, rt_regrowth *, context->threads),
                           .sweeper = RT_NEW(context, arena, rt_sweeper *, context->threads),
                           .runs = RT_NEW(context, arena, rt_site_run, most)};
    RT_CHECK(arena->status);
    for (int worker = 0; worker < context->threads; worker++) {
        RT_CHECK(rt_new_graduation(context, arena, problem->judge, &runs->graduation[worker]));
        RT_CHECK(rt_new_regrowth(context, arena, problem->judge, &runs->regrowth[worker]));
        RT_CHECK(
            rt_new_sweeper(context, arena, problem->judge->sites, outline, &runs->sweeper[worker]));
    }
    return rt_find_symmetries(context, arena, problem->judge->sites, &runs->symmetries);
}

/* Until they are pinned, anchors only choose among the runs, so they cannot bend a good one. */
static double cost_of_anchors(const rt_site_problem *problem, const int32_t *site_of,
                              const int32_t *image) {
    const rt_sites *sites = problem->judge->sites;
    double misses = 0;
    for (int32_t i = 0; i < problem->known_count; i++) {
        int32_t site = site_of[problem->known_column[i]], own = problem->known_site[i];
        site = image ? image[site] : site;
        double squared =
            rt_squared_gap(rt_site_point(sites, site), rt_site_point(sites, own), sites->axes);
        double spacings = sqrt(squared / (sites->spacing[site] * sites->spacing[own]));
        misses += fmin(fmax(spacings - 1, site == own ? 0 : NEAR_MISS), ANCHOR_REACH) /
                  problem->known_count;
    }
    return ANCHOR_COST * misses;
}

double rt_measure_quality(const rt_site_problem *problem, const rt_site_assignment *state) {
    const rt_assignment *placed = &state->placed;
    double quality = rt_layout_match(state) - cost_of_anchors(problem, placed->site_of, NULL);
    double leaving = fmin(HELPFUL, MAP_PRIOR / placed->columns) / placed->columns;
    for (int32_t column = 0; problem->is_start_a_map && column < placed->columns; column++)
        quality -= placed->site_of[column] == problem->start[column] ? 0 : leaving;
    return quality;
}

void rt_restart_run(const rt_site_runs *runs, rt_site_assignment *state, const int32_t *site_of) {
    const rt_site_problem *problem = runs->problem;
    int32_t *turned = state->placed.site_of;
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int i = 0; i < runs->symmetries.count; i++)
        rt_shortlist_offer(
            &best, 1, (rt_ranked){cost_of_anchors(problem, site_of, runs->symmetries.image[i]), i});
    for (int32_t column = 0; column < state->placed.columns; column++)
        turned[column] = runs->symmetries.image[best.index][site_of[column]];
    rt_reassign(&state->placed, turned);
    state->is_pinned = runs->is_pinned;
    for (int32_t i = 0; runs->is_pinned && i < problem->known_count; i++)
        rt_move_column(&state->placed, problem->known_column[i], problem->known_site[i]);
}

retino_status rt_add_site_run(retino_context *context, rt_site_runs *runs, const int32_t *site_of) {
    const rt_site_problem *problem = runs->problem;
    rt_site_run *run = &runs->runs[runs->count++];
    if (!run->best) {
        run->best = RT_NEW(context, runs->arena, int32_t, problem->judge->ties.vertices);
        RT_CHECK(rt_new_site_assignment(context, runs->arena, problem->judge, NULL, &run->state));
    }
    RT_CHECK(runs->arena->status);
    rt_restart_run(runs, &run->state, site_of);
    run->standing.number = runs->started++;
    run->state.random = rt_random_stream(problem->seed, (uint64_t)run->standing.number);
    return RETINO_OK;
}

typedef struct round_job {
    retino_context *context;
    const rt_site_runs *all;
    rt_round_plan plan;
} round_job;

/* Takes the run back to its best layout unless the new one is better. */
static void keep_if_better(const round_job *job, rt_site_run *run) {
    rt_assignment *placed = &run->state.placed;
    double quality = rt_measure_quality(job->all->problem, &run->state);
    if (quality > run->standing.quality)
        memcpy(run->best, placed->site_of, sizeof *run->best * (size_t)placed->columns);
    else
        rt_reassign(placed, run->best);
    run->standing.quality = fmax(run->standing.quality, quality);
}

static void anneal(const round_job *job, int worker, rt_site_run *run, int steps) {
    rt_graduate_assignment(job->context, worker, job->all->graduation[worker], &run->state, steps);
    keep_if_better(job, run);
}

static void sweep(const round_job *job, int worker, rt_site_run *run, bool is_reversed,
                  bool sends_strays_home) {
    rt_sweep(job->all->sweeper[worker], &run->state, is_reversed, sends_strays_home);
    rt_anneal_swaps(job->context, worker, &run->state, TIDYING_SWEEPS, 0);
    keep_if_better(job, run);
}

static void improve_run(void *argument, int64_t index, int worker) {
    const round_job *job = argument;
    rt_site_run *run = &job->all->runs[index];
    if (run->is_seed) {
        rt_grow_from_seed(job->all->regrowth[worker], &run->state);
        rt_restart_run(job->all, &run->state, run->state.placed.site_of);
    }
    run->is_seed = false;
    rt_anneal_swaps(job->context, worker, &run->state, job->plan.is_polished ? TIDYING_SWEEPS : 0,
                    0);
    run->standing.quality = rt_measure_quality(job->all->problem, &run->state);
    memcpy(run->best, run->state.placed.site_of,
           sizeof *run->best * (size_t)run->state.placed.columns);
    anneal(job, worker, run, job->plan.steps);
    for (int i = 0; i < job->plan.regrowths && !rt_task_cancelled(job->context, worker); i++) {
        /* Small parts are kept most often. */
        rt_regrow(job->all->regrowth[worker], &run->state,
                  pow(rt_random_between(&run->state.random, 0, 1), 2));
        anneal(job, worker, run, REGROWN_STEPS);
    }
    if (!job->plan.is_polished || !job->all->sweeper[worker])
        return;
    sweep(job, worker, run, rt_random_below(&run->state.random, 2), true);
    sweep(job, worker, run, false, false);
    sweep(job, worker, run, true, false);
}

retino_status rt_run_round(retino_context *context, rt_site_runs *runs, rt_round_plan plan) {
    static const double factors[] = {
        [RETINO_EFFORT_AUTO] = 1, [RETINO_EFFORT_QUICK] = 0.5, [RETINO_EFFORT_THOROUGH] = 4};
    double factor = factors[runs->problem->effort];
    plan.steps = (int)ceil(plan.steps * factor);
    plan.regrowths = (int)ceil(plan.regrowths * factor);
    RT_CHECK(rt_parallel_stage(context, "assigning sites", runs->count, improve_run,
                               &(round_job){context, runs, plan}));
    rt_rank_runs(runs->runs, runs->count, sizeof *runs->runs);
    runs->count = RT_MIN(runs->count, plan.kept);
    return RETINO_OK;
}
