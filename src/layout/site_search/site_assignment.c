#include "layout/site_search/site_assignment.h"

#include "layout/site_search/tuning.h"

retino_status rt_new_site_assignment(retino_context *context, rt_arena *arena,
                                     const rt_judge *judge, const int32_t *site_of,
                                     rt_site_assignment *state) {
    *state = (rt_site_assignment){.judge = judge,
                                  .field = RT_NEW(context, arena, float, judge->sites->count)};
    return rt_new_assignment(context, arena, judge->ties.vertices, judge->sites->count, site_of,
                             &state->placed);
}

static void add_closeness(const rt_site_assignment *state, int32_t site, float sign) {
    RT_EACH_LINK (near, &state->judge->closeness, site) {
        state->field[near->to] += sign * near->weight;
    }
}

static void clear_closeness(const rt_site_assignment *state, int32_t site) {
    RT_EACH_LINK (near, &state->judge->closeness, site) {
        state->field[near->to] = 0;
    }
}

static float field_at_ties(const rt_site_assignment *state, int32_t column) {
    float sum = 0;
    RT_EACH_LINK (tie, &state->judge->ties, column) {
        sum += tie->weight * state->field[state->placed.site_of[tie->to]];
    }
    return sum;
}

/* Expanding the sum of squares leaves this term, which only a move to a vacant site changes.
 * Without it, columns would close up around the vacancies. */
static double crowding(const rt_site_assignment *state, int32_t site, int32_t except) {
    double squares = 0;
    RT_EACH_LINK (near, &state->judge->closeness, site) {
        if (near->to != except && state->placed.column_at[near->to] != RT_NO_COLUMN)
            squares += near->weight * near->weight;
    }
    return squares / 2;
}

/* The sum over a column's ties of weight x closeness. */
static double column_worth(const rt_site_assignment *state, int32_t column) {
    add_closeness(state, state->placed.site_of[column], 1);
    double worth = field_at_ties(state, column);
    clear_closeness(state, state->placed.site_of[column]);
    return worth;
}

double rt_column_match(const rt_site_assignment *state, int32_t column) {
    double squares = 0;
    RT_EACH_LINK (tie, &state->judge->ties, column) {
        squares += tie->weight * tie->weight;
    }
    double around = 2 * crowding(state, state->placed.site_of[column], RT_NO_SITE);
    return column_worth(state, column) / sqrt(squares * around + 1e-30);
}

double rt_layout_match(const rt_site_assignment *state) {
    double sum = 0;
    for (int32_t column = 0; column < state->placed.columns; column++) {
        sum += column_worth(state, column);
        if (rt_has_spare_sites(state->judge))
            sum += 0.5 - crowding(state, state->placed.site_of[column], RT_NO_SITE) -
                   2 * state->judge->toll[state->placed.site_of[column]];
    }
    return sum / state->placed.columns;
}

double rt_move_gain(const rt_site_assignment *state, int32_t column, int32_t site) {
    int32_t from = state->placed.site_of[column], other = state->placed.column_at[site];
    add_closeness(state, site, 1);
    add_closeness(state, from, -1);
    /* Two that swap stay as far apart as they were. */
    state->field[from] = state->field[site] = 0;
    double gain = field_at_ties(state, column);
    gain -= other == RT_NO_COLUMN ? crowding(state, site, from) - crowding(state, from, site) +
                                        state->judge->toll[site] - state->judge->toll[from]
                                  : field_at_ties(state, other);
    clear_closeness(state, site);
    clear_closeness(state, from);
    return gain;
}

/* A site near the column's own, or near that of a column it is tied to. */
static int32_t propose_site(rt_site_assignment *state, int32_t column) {
    const rt_judge *judge = state->judge;
    const int64_t *start = judge->ties.start + column;
    int32_t ties = (int32_t)(start[1] - start[0]);
    int32_t draw = rt_random_below(&state->random, 4 * ties + 1);
    int32_t around =
        state->placed.site_of[draw < ties ? judge->ties.links[*start + draw].to : column];
    int32_t rank = rt_random_below(&state->random, RT_MIN(judge->sites->near_count, RING));
    return rt_near_sites(judge->sites, around)[rank].index;
}

void rt_anneal_swaps(retino_context *context, int worker, rt_site_assignment *state, int sweeps,
                     double heat) {
    const bool *is_pinned = state->is_pinned;
    for (int sweep = 1; sweep <= sweeps && !rt_task_cancelled(context, worker); sweep++) {
        double temperature = heat * fmax(1 - 1.5 * sweep / sweeps, 0);
        for (int32_t column = 0; column < state->placed.columns; column++) {
            int32_t site = propose_site(state, column), other = state->placed.column_at[site];
            if (other == column ||
                (is_pinned && (is_pinned[column] || (other != RT_NO_COLUMN && is_pinned[other]))))
                continue;
            if (rt_move_gain(state, column, site) >
                ROUNDING + temperature * log(rt_random_between(&state->random, 1e-12, 1)))
                rt_move_column(&state->placed, column, site);
        }
    }
}
