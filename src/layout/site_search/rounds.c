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
                           .runs = RT_NEW(context, arena, rt_site_run, most)};
    RT_CHECK(arena->status);
    for (int worker = 0; worker < context->threads; worker++) {
        RT_CHECK(rt_new_graduation(context, arena, problem->costs, &runs->graduation[worker]));
        RT_CHECK(rt_new_regrowth(context, arena, problem->costs, &runs->regrowth[worker]));
    }
    RT_CHECK(rt_find_lanes(context, arena, problem->sites, outline, &runs->lanes));
    return rt_find_strip(context, arena, problem->sites, outline, &runs->strip);
}

/* Until they are pinned, anchors only choose among the runs, so they cannot bend a good one. */
static double measure_quality(const rt_site_problem *problem, const rt_site_assignment *state) {
    const rt_sites *sites = problem->sites;
    double misfit = 0;
    for (int32_t i = 0; i < problem->known_count; i++) {
        int32_t site = state->placed.site_of[problem->known_column[i]],
                own = problem->known_site[i];
        double squared =
            rt_squared_gap(rt_site_point(sites, site), rt_site_point(sites, own), sites->axes);
        if (problem->is_map_under_test) {
            misfit += site == own ? 0 : MAP_MISFIT / problem->known_count;
            continue;
        }
        double spacings = sqrt(squared / (sites->spacing[site] * sites->spacing[own]));
        misfit += fmin(fmax(spacings - 1, site == own ? 0 : NEAR_MISS), ANCHOR_REACH) /
                  problem->known_count;
    }
    return 2 * rt_site_score(state) / state->placed.columns - ANCHOR_COST * misfit;
}

retino_status rt_add_site_run(retino_context *context, rt_site_runs *runs, const int32_t *site_of,
                              int lineage) {
    const rt_site_problem *problem = runs->problem;
    rt_site_run *run = &runs->runs[runs->count++];
    if (!run->best) {
        run->best = RT_NEW(context, runs->arena, int32_t, problem->usable->columns.count);
        RT_CHECK(rt_new_site_assignment(context, runs->arena, problem->costs, NULL, &run->state));
    }
    rt_reassign(&run->state.placed, site_of);
    run->standing = (rt_standing){measure_quality(problem, &run->state), runs->started++};
    run->lineage = lineage < 0 ? run->standing.number : lineage;
    run->state.random = rt_random_stream(problem->seed, (uint64_t)run->standing.number);
    return RETINO_OK;
}

retino_status rt_pin_anchors(retino_context *context, rt_site_runs *runs) {
    const rt_site_problem *problem = runs->problem;
    bool *is_pinned = RT_NEW(context, runs->arena, bool, problem->usable->columns.count);
    RT_CHECK(runs->arena->status);
    for (rt_site_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        for (int32_t i = 0; i < problem->known_count; i++) {
            is_pinned[problem->known_column[i]] = true;
            rt_move_column(&run->state.placed, problem->known_column[i], problem->known_site[i]);
        }
        run->state.is_pinned = is_pinned;
        run->standing.quality = measure_quality(problem, &run->state);
    }
    return RETINO_OK;
}

typedef struct round_job {
    retino_context *context;
    const rt_site_runs *all;
    rt_site_run *runs;
    rt_round_plan plan;
} round_job;

/* Takes the run back to its best layout unless the new one is better. */
static void settle(const round_job *job, int worker, rt_site_run *run, rt_cooling cooling) {
    rt_assignment *placed = &run->state.placed;
    cooling.first_heat *= rt_random_between(&run->state.random, COOLEST, 1);
    rt_graduate_assignment(job->context, worker, job->all->graduation[worker], &run->state,
                           cooling);
    rt_untwist(&job->all->strip, &run->state);
    rt_slide_strays(&job->all->lanes, &run->state);
    double quality = measure_quality(job->all->problem, &run->state);
    if (quality > run->standing.quality)
        memcpy(run->best, placed->site_of, sizeof *run->best * (size_t)placed->columns);
    else
        rt_reassign(placed, run->best);
    run->standing.quality = fmax(run->standing.quality, quality);
}

static void improve_run(void *argument, int64_t index, int worker) {
    const round_job *job = argument;
    rt_site_run *run = &job->runs[index];
    if (run->is_seed) {
        rt_grow_from_seed(job->all->regrowth[worker], &run->state);
        run->standing.quality = measure_quality(job->all->problem, &run->state);
        run->is_seed = false;
    }
    memcpy(run->best, run->state.placed.site_of,
           sizeof *run->best * (size_t)run->state.placed.columns);
    settle(job, worker, run, job->plan.cooling);
    for (int i = 0; i < job->plan.regrowths && !rt_task_cancelled(job->context, worker); i++) {
        double root = rt_random_between(&run->state.random, 0, MOST_KEPT);
        rt_regrow(job->all->regrowth[worker], &run->state, root * root);
        settle(job, worker, run, (rt_cooling)AFTER_REGROWTH);
    }
}

retino_status rt_run_round(retino_context *context, rt_site_runs *runs, int first,
                           rt_round_plan plan) {
    static const double factors[] = {
        [RETINO_EFFORT_AUTO] = 1, [RETINO_EFFORT_QUICK] = 0.5, [RETINO_EFFORT_THOROUGH] = 4};
    double factor = factors[runs->problem->effort];
    plan.cooling.steps = (int)ceil(plan.cooling.steps * factor);
    plan.regrowths = (int)ceil(plan.regrowths * factor);
    round_job job = {context, runs, runs->runs + first, plan};
    int count = runs->count - first;
    RT_CHECK(rt_parallel_stage(context, "assigning sites", count, improve_run, &job));
    rt_rank_runs(job.runs, count, sizeof *job.runs);
    runs->count = first + RT_MIN(count, plan.kept);
    return RETINO_OK;
}
