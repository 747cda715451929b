#include "layout/site_search/trials.h"

#include "layout/site_search/tuning.h"

#include <string.h>

/* Each tie's residual is added to it with a random sign, the same at both its ends. */
static void disturb_ties(const rt_judge *judge, const rt_candidate *best, uint64_t key,
                         rt_link *links) {
    for (int32_t column = 0; column < judge->ties.vertices; column++) {
        RT_EACH_LINK (tie, &judge->ties, column) {
            double closeness =
                rt_graph_weight(&judge->closeness, best->site_of[column], best->site_of[tie->to]);
            uint64_t bits =
                rt_scramble(rt_hash(key, (uint64_t)column) + rt_hash(key, (uint64_t)tie->to));
            double noise = (bits & 1 ? 1 : -1) * (tie->weight - best->standing.quality * closeness);
            *links++ = (rt_link){tie->to, (float)(tie->weight + TIE_NOISE * noise)};
        }
    }
}

/* The neighbours of a missing sensor are tied across it, by more than any residual shows. So each
 * site also gets a random toll, which makes it dearer or cheaper to leave vacant. */
static retino_status start_trial(retino_context *context, const rt_candidates *candidates,
                                 rt_site_runs *runs) {
    const rt_judge *judge = runs->problem->judge;
    rt_judge *noisy = RT_NEW(context, runs->arena, rt_judge, 1);
    rt_link *ties =
        RT_NEW(context, runs->arena, rt_link, judge->ties.start[judge->ties.vertices] + 1);
    float *toll = RT_NEW(context, runs->arena, float, judge->sites->count);
    RT_CHECK(rt_add_site_run(context, runs, candidates->list->site_of));
    rt_site_assignment *state = &runs->runs[runs->count - 1].state;
    disturb_ties(judge, candidates->list, rt_random_bits(&state->random), ties);
    for (int32_t site = 0; site < judge->sites->count; site++)
        toll[site] = (float)rt_random_between(&state->random, -VACANCY_NOISE, VACANCY_NOISE);
    *noisy = *judge;
    noisy->ties.links = ties;
    noisy->toll = toll;
    state->judge = noisy;
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int i = 0; i < candidates->count; i++) {
        rt_restart_run(runs, state, candidates->list[i].site_of);
        rt_shortlist_offer(&best, 1, (rt_ranked){-rt_measure_quality(runs->problem, state), i});
    }
    rt_restart_run(runs, state, candidates->list[best.index].site_of);
    return RETINO_OK;
}

/* Turns counts of the trials that left each column in place into chances. Laplace's rule of
 * succession gives the chance that one more would move it. */
static void weigh_trials(const rt_site_runs *runs, double *held) {
    const rt_judge *judge = runs->problem->judge;
    int32_t columns = judge->ties.vertices;
    double mean = 0, needed = rt_has_spare_sites(judge) ? TRIALS : TRIALS - LAPSES;
    for (int32_t column = 0; column < columns; column++)
        mean += held[column] / columns;
    /* On a strip, one misplaced vacancy moves all beyond it, even where no trial tries that. */
    bool may_have_slipped =
        runs->sweeper[0] && rt_has_spare_sites(judge) && mean < RT_SURE * TRIALS;
    for (int32_t column = 0; column < columns; column++) {
        double moved = (TRIALS - held[column] + 1) / (TRIALS + 2);
        held[column] = fmin(1 - pow(moved, DOUBT_POWER),
                            held[column] < needed || may_have_slipped ? RT_NEARLY_SURE : 1);
    }
}

retino_status rt_run_trials(retino_context *context, const rt_candidates *candidates,
                            rt_site_runs *runs, double *stability) {
    rt_judge *judge = runs->problem->judge;
    const int32_t *best = candidates->list->site_of;
    int32_t columns = judge->ties.vertices;
    rt_fit_judge(judge, best);
    runs->count = 0;
    while (runs->count < TRIALS)
        RT_CHECK(start_trial(context, candidates, runs));
    RT_CHECK(rt_run_round(context, runs, (rt_round_plan)TRIAL_ROUND));
    memset(stability, 0, sizeof *stability * (size_t)columns);
    for (rt_site_run *run = runs->runs; run < runs->runs + TRIALS; run++) {
        int32_t *site_of = run->state.placed.site_of;
        rt_turn_like(judge->sites, candidates->symmetries, best, columns, site_of);
        for (int32_t column = 0; column < columns; column++)
            stability[column] += rt_share_place(judge->sites, site_of[column], best[column]);
    }
    weigh_trials(runs, stability);
    return RETINO_OK;
}
