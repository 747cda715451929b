#include "layout/lattice_search/repair.h"

#include "layout/lattice_search/growth.h"
#include "layout/lattice_search/tuning.h"

#include <math.h>

typedef struct box {
    float low[RETINO_MAX_AXES], high[RETINO_MAX_AXES];
} box;

static bool holds(const box *bounds, const rt_geometry *geometry, int32_t site) {
    const float *place = rt_place(geometry, site);
    for (int axis = 0; axis < geometry->axes; axis++)
        if (place[axis] < bounds->low[axis] || place[axis] >= bounds->high[axis])
            return false;
    return true;
}

/* Among many columns faults are rarer, so more are looked at. */
static int32_t ill_fitting_site(rt_lattice_assignment *state) {
    int32_t worst = 0, trials = RT_MIN(3 + state->placed.columns / 1000, 32);
    float least = INFINITY;
    for (int trial = 0; trial < trials; trial++) {
        int32_t column = rt_random_below(&state->random, state->placed.columns);
        float fit = rt_column_fit(state, column);
        worst = fit < least ? column : worst;
        least = RT_MIN(least, fit);
    }
    return state->placed.site_of[worst];
}

/* Both cuts list their columns in the assignment's `lifted`, and return the count. */
static int32_t choose_box(rt_lattice_assignment *state, int32_t centre) {
    const rt_geometry *geometry = state->geometry;
    box bounds = {{0}, {0}};
    for (int axis = 0; axis < geometry->axes; axis++) {
        double side =
            floor(exp(rt_random_between(&state->random, log(SMALLEST_CUT), log(LARGEST_CUT))));
        bounds.low[axis] = rt_place(geometry, centre)[axis] -
                           (float)rt_random_between(&state->random, 0, side - 0.01);
        bounds.high[axis] = bounds.low[axis] + (float)side;
    }
    uint64_t stamp = state->site_stamp[centre] = ++state->stamp;
    int32_t sites = 0, count = 0;
    state->queue[sites++] = centre;
    for (int32_t head = 0; head < sites; head++) {
        if (state->placed.column_at[state->queue[head]] != RT_NO_COLUMN)
            state->lifted[count++] = state->placed.column_at[state->queue[head]];
        for (int side = 0; side < geometry->sides; side++) {
            int32_t site = rt_neighbour(geometry, state->queue[head], side);
            if (site != RT_NO_SITE && state->site_stamp[site] != stamp &&
                holds(&bounds, geometry, site)) {
                state->site_stamp[site] = stamp;
                state->queue[sites++] = site;
            }
        }
    }
    return count;
}

/* All that lies to one side of the centre, along some of the axes. */
static int32_t choose_flank(rt_lattice_assignment *state, int32_t centre) {
    const rt_geometry *geometry = state->geometry;
    int cut_axes = 1 + rt_random_below(&state->random, (1 << geometry->axes) - 1);
    box bounds = {{0}, {0}};
    for (int axis = 0; axis < geometry->axes; axis++) {
        int kept_side = cut_axes >> axis & 1 ? rt_random_below(&state->random, 2) : -1;
        bounds.low[axis] = kept_side == 0 ? rt_place(geometry, centre)[axis] - 0.25F : -INFINITY;
        bounds.high[axis] = kept_side == 1 ? rt_place(geometry, centre)[axis] + 0.25F : INFINITY;
    }
    int32_t count = 0;
    for (int32_t column = 0; column < state->placed.columns; column++)
        if (holds(&bounds, geometry, state->placed.site_of[column]))
            state->lifted[count++] = column;
    return count;
}

/* A column that belongs in the cut may have strayed anywhere. */
static int32_t add_loose_partners(rt_lattice_assignment *state, int32_t count) {
    uint64_t stamp = ++state->stamp;
    float bar = (float)rt_random_between(&state->random, 0, LOOSE_FIT);
    for (int32_t i = 0; i < count; i++)
        state->column_stamp[state->lifted[i]] = stamp;
    int32_t total = count;
    for (int32_t i = 0; i < count; i++) {
        RT_EACH_LINK (bond, state->bonds, state->lifted[i]) {
            if (state->column_stamp[bond->to] != stamp && rt_column_fit(state, bond->to) < bar)
                state->lifted[total++] = bond->to;
            state->column_stamp[bond->to] = stamp;
        }
    }
    return total;
}

/* Moves the column to the empty site on one side, and after it as many of those behind it as it
 * takes to gain. Without a gain, all go back. */
static bool slide_row(rt_lattice_assignment *state, int32_t column, int side) {
    double score_before = state->score;
    int32_t to = rt_neighbour(state->geometry, state->placed.site_of[column], side);
    if (to == RT_NO_SITE || state->placed.column_at[to] != RT_NO_COLUMN)
        return false;
    while (column != RT_NO_COLUMN && state->lifted_count < LONGEST_SLIDE) {
        int32_t from = state->placed.site_of[column];
        rt_lift_column(state, column);
        rt_put_column(state, column, to);
        if (state->score > score_before + LEAST_SLIDE_GAIN) {
            rt_keep_move(state);
            return true;
        }
        column = rt_column_beside(state, from, side ^ 1);
        to = from;
    }
    rt_undo_move(state, score_before);
    return false;
}

/* Where sites close triangles, a row at the rim that has slipped by one keeps half its bonds to the
 * next row. Growth then tends to repeat the slip, in several runs at once. */
static void slide_rows(rt_lattice_assignment *state) {
    bool has_moved = state->geometry->region.lattice->least_ring == 3;
    for (int sweep = 0; has_moved && sweep < SLIDE_SWEEPS; sweep++) {
        has_moved = false;
        for (int32_t column = 0; column < state->placed.columns; column++)
            for (int side = 0; side < state->geometry->sides; side++)
                has_moved |= slide_row(state, column, side);
    }
}

static void cut_and_regrow(retino_context *context, int worker, rt_lattice_assignment *state,
                           double budget, double heat, bool cuts_flanks) {
    if (state->lifted_count > 0)
        rt_grow(state);
    rt_keep_move(state);
    state->work = 0;
    /* Flanks undo folds and slips, and boxes local faults. Each kind gets half the work. */
    int64_t flank_work = state->placed.columns / 2;
    while ((double)state->work < budget && !rt_task_cancelled(context, worker)) {
        double score_before = state->score;
        double temperature = heat * (1 - (double)state->work / budget);
        bool is_flank = cuts_flanks && 2 * flank_work < state->work;
        int32_t centre = ill_fitting_site(state);
        int32_t count = is_flank ? choose_flank(state, centre) : choose_box(state, centre);
        count = add_loose_partners(state, count);
        for (int32_t i = 0; i < count; i++)
            rt_lift_column(state, state->lifted[i]);
        flank_work += is_flank ? count : 0;
        rt_grow(state);
        if (state->score - score_before >=
            temperature * log(rt_random_between(&state->random, 1e-12, 1)))
            rt_keep_move(state);
        else
            rt_undo_move(state, score_before);
    }
    slide_rows(state);
}

void rt_repair(retino_context *context, int worker, rt_lattice_assignment *state, double passes,
               double heat) {
    cut_and_regrow(context, worker, state, passes * state->placed.columns, heat, true);
}

void rt_repair_locally(retino_context *context, rt_lattice_assignment *state, double placements,
                       double heat) {
    cut_and_regrow(context, 0, state, placements, heat, false);
}
