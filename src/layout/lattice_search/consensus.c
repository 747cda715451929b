#include "layout/lattice_search/consensus.h"

#include "core/pool.h"
#include "layout/columns/bonds.h"
#include "layout/geometry/alignment.h"
#include "layout/lattice_search/tuning.h"

static void list_points(const rt_run *run, rt_lattice_point *points) {
    for (int32_t column = 0; column < run->frame.placed.columns; column++)
        points[column] =
            rt_point_of(&run->frame.geometry->region, run->frame.placed.site_of[column]);
}

/* Fills in each column's share of the votes. */
static retino_status hear_witnesses(retino_context *context, rt_arena *arena, const rt_run *runs,
                                    int count, double *votes, double *agreement) {
    int32_t columns = runs[0].frame.placed.columns;
    rt_lattice_point *points = RT_NEW(context, arena, rt_lattice_point, columns),
                     *others = RT_NEW(context, arena, rt_lattice_point, columns);
    bool *coincides = RT_NEW(context, arena, bool, columns);
    RT_CHECK(arena->status);
    list_points(&runs[0], points);
    rt_vote vote = {columns, votes};
    for (int i = 1; i <= RT_MIN(count - 1, WITNESSES); i++) {
        int32_t most;
        list_points(&runs[i], others);
        RT_CHECK(rt_align_lattice_points(context, &runs[0].frame.geometry->region, points, others,
                                         columns, &most, coincides));
        rt_cast_vote(&vote, coincides);
    }
    for (int32_t column = 0; column < columns; column++)
        votes[column] = rt_share_of_votes(&vote, column);
    *agreement = vote.agreement;
    return RETINO_OK;
}

static int32_t survey_step(const rt_lattice_assignment *state) {
    return 1 + state->placed.columns / MOST_SURVEYED;
}

static double share_beside(const rt_lattice_assignment *state, const rt_graph *bonds) {
    double beside = 0, all = 1e-9;
    for (int32_t column = 0; column < state->placed.columns; column += survey_step(state)) {
        RT_EACH_LINK (bond, bonds, column) {
            int32_t reach =
                rt_reach(state, state->placed.site_of[column], state->placed.site_of[bond->to]);
            all += rt_bond_strength(bond->weight);
            beside += reach == 1 ? rt_bond_strength(bond->weight) : 0;
        }
    }
    return beside / all;
}

typedef struct surroundings {
    int filled, bonded; /* side cells */
    double least_vote;
} surroundings;

static surroundings look_around(const rt_lattice_assignment *state, const rt_graph *bonds,
                                const double *votes, int32_t column) {
    surroundings seen = {0, 0, 1};
    for (int side = 0; side < state->geometry->sides; side++) {
        int32_t other = rt_column_beside(state, state->placed.site_of[column], side);
        if (other == RT_NO_COLUMN)
            continue;
        seen.filled++;
        seen.bonded += rt_graph_weight(bonds, column, other) > 0;
        seen.least_vote = fmin(seen.least_vote, votes[other]);
    }
    return seen;
}

/* The side-by-side pairs that correlate beyond chance, as a share of those in a full frame. The
 * chance pairs of heavy-tailed noise fit a lattice well, but they never close into a mesh. */
static double share_meshed(const rt_lattice_assignment *state,
                           const rt_correlations *correlations) {
    double chance = rt_chance_level(correlations), sides = 0, meshed = 0;
    for (int32_t column = 0; column < state->placed.columns; column += survey_step(state)) {
        for (int side = 0; side < state->geometry->sides; side++) {
            if (rt_neighbour(state->geometry, state->placed.site_of[column], side) == RT_NO_SITE)
                continue;
            int32_t other = rt_column_beside(state, state->placed.site_of[column], side);
            sides++;
            meshed +=
                other != RT_NO_COLUMN && fabs(rt_correlation(correlations, column, other)) > chance;
        }
    }
    return sides > 0 ? meshed / sides : 0;
}

/* Runs tend to make the same slip past a hole, so among many holes they must agree on more. */
static double needed_agreement(const rt_lattice_assignment *state) {
    double sides = 0, empty = 0;
    for (int32_t column = 0; column < state->placed.columns; column += survey_step(state)) {
        int32_t site = state->placed.site_of[column];
        /* Not the cells beyond an outline, which have nothing on their other side. */
        for (int side = 0; side < state->geometry->sides; side++) {
            int32_t next = rt_neighbour(state->geometry, site, side);
            sides++;
            empty += next != RT_NO_SITE && state->placed.column_at[next] == RT_NO_COLUMN &&
                     rt_column_beside(state, next, side) != RT_NO_COLUMN;
        }
    }
    return empty > MANY_HOLES * sides ? AMONG_HOLES : 0;
}

typedef struct judging {
    const rt_lattice_assignment *state;
    const rt_graph *bonds;
    const double *votes;
    double needed_agreement;
    rt_search_result *result;
} judging;

/* Runs can share a mistake, but seldom where every side is bonded, no neighbour is in doubt, and
 * they agree on most of the rest. */
static void judge_column(void *argument, int64_t column, int worker) {
    (void)worker;
    const judging *job = argument;
    rt_search_result *result = job->result;
    surroundings seen = look_around(job->state, job->bonds, job->votes, (int32_t)column);
    bool is_pinned = seen.bonded == seen.filled && seen.bonded >= job->state->geometry->axes &&
                     seen.least_vote > 0.5 && result->agreement >= job->needed_agreement;
    result->confidence[column] = rt_confidence(result->agreement, job->votes[column],
                                               !result->is_grid ? RT_GRID_AGREEMENT
                                               : is_pinned      ? 1
                                                                : LOOSE);
}

retino_status rt_judge_layout(retino_context *context, const rt_correlations *correlations,
                              const rt_lattice_assignment *state, const rt_graph *bonds,
                              const double *votes, rt_search_result *result) {
    int32_t columns = state->placed.columns;
    result->fit = share_beside(state, bonds);
    /* Any few columns fit a lattice fairly well, so a small table must fit it better. */
    result->is_grid = result->agreement >= RT_GRID_AGREEMENT &&
                      share_meshed(state, correlations) >= GRID_MESH &&
                      result->fit >= GRID_FIT + 1 / sqrt(columns) && columns >= LEAST_GRID_COLUMNS;
    RT_CHECK(rt_parallel(context, columns, judge_column,
                         &(judging){state, bonds, votes, needed_agreement(state), result}));
    rt_doubt_small_core(result->confidence, columns);
    return RETINO_OK;
}

retino_status rt_judge_runs(retino_context *context, const rt_correlations *correlations,
                            const rt_run *runs, int count, const rt_graph *bonds,
                            rt_search_result *result) {
    retino_status status;
    rt_arena arena = {0};
    double *votes = RT_NEW(context, &arena, double, runs[0].frame.placed.columns);
    RT_TRY(hear_witnesses(context, &arena, runs, count, votes, &result->agreement));
    status = rt_judge_layout(context, correlations, &runs[0].frame, bonds, votes, result);
cleanup:
    rt_arena_free(&arena);
    return status;
}
