#include "layout/site_search/site_assignment.h"

retino_status rt_new_site_assignment(retino_context *context, rt_arena *arena,
                                     const rt_site_costs *costs, const int32_t *site_of,
                                     rt_site_assignment *state) {
    *state = (rt_site_assignment){.costs = costs};
    return rt_new_assignment(context, arena, costs->ties.vertices, costs->sites->count, site_of,
                             &state->placed);
}

/* Two that swap stay as far apart as they were. */
static float one_way_gain(const rt_site_assignment *state, int32_t column, int32_t from,
                          int32_t to) {
    const rt_site_costs *costs = state->costs;
    float gain = 0;
    RT_EACH_LINK (tie, &costs->ties, column) {
        int32_t site = state->placed.site_of[tie->to];
        if (site != to)
            gain += tie->weight * (rt_closeness(costs, to, site) - rt_closeness(costs, from, site));
    }
    return gain;
}

double rt_move_gain(const rt_site_assignment *state, int32_t column, int32_t site) {
    int32_t from = state->placed.site_of[column], other = state->placed.column_at[site];
    return one_way_gain(state, column, from, site) +
           (other == RT_NO_COLUMN ? 0 : one_way_gain(state, other, site, from));
}

double rt_site_score(const rt_site_assignment *state) {
    const rt_site_costs *costs = state->costs;
    double score = 0;
    for (int32_t column = 0; column < costs->ties.vertices; column++) {
        RT_EACH_LINK (tie, &costs->ties, column) {
            score += tie->weight * rt_closeness(costs, state->placed.site_of[column],
                                                state->placed.site_of[tie->to]);
        }
    }
    return score / 2;
}

/* A site near the column's own, or near that of a column it is tied to. */
static int32_t propose_site(rt_site_assignment *state, int32_t column) {
    const rt_site_costs *costs = state->costs;
    const int64_t *start = costs->ties.start + column;
    int32_t ties = (int32_t)(start[1] - start[0]);
    int32_t draw = rt_random_below(&state->random, 2 * ties + 1);
    int32_t around =
        state->placed.site_of[draw < ties ? costs->ties.links[*start + draw].to : column];
    return rt_near_sites(costs->sites,
                         around)[rt_random_below(&state->random, costs->sites->near_count)]
        .index;
}

void rt_anneal_swaps(retino_context *context, int worker, rt_site_assignment *state, int sweeps,
                     double heat) {
    const bool *is_pinned = state->is_pinned;
    for (int sweep = 1; sweep <= sweeps && !rt_task_cancelled(context, worker); sweep++) {
        double temperature = heat * fmax(1 - 1.1 * sweep / sweeps, 0);
        for (int32_t column = 0; column < state->costs->ties.vertices; column++) {
            int32_t site = propose_site(state, column), other = state->placed.column_at[site];
            if (other == column ||
                (is_pinned && (is_pinned[column] || (other != RT_NO_COLUMN && is_pinned[other]))))
                continue;
            if (rt_move_gain(state, column, site) >
                temperature * log(rt_random_between(&state->random, 1e-12, 1)))
                rt_move_column(&state->placed, column, site);
        }
    }
    state->standing.quality = rt_site_score(state);
}
