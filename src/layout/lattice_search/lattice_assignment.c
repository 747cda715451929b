#include "layout/lattice_search/lattice_assignment.h"

#include <math.h>

retino_status rt_new_lattice_assignment(retino_context *context, rt_arena *arena,
                                        const rt_geometry *geometry, int32_t columns,
                                        rt_lattice_assignment *state) {
    int32_t sites = geometry->sites;
    *state =
        (rt_lattice_assignment){.geometry = geometry,
                                .lifted = RT_NEW(context, arena, int32_t, columns),
                                .lifted_from = RT_NEW(context, arena, int32_t, columns),
                                .opening_of = RT_NEW(context, arena, int32_t, sites),
                                .openings = RT_NEW(context, arena, rt_opening, (int64_t)sites + 1),
                                .vacancies = RT_NEW(context, arena, int32_t, sites),
                                .column_stamp = RT_NEW(context, arena, uint64_t, columns),
                                .site_stamp = RT_NEW(context, arena, uint64_t, sites),
                                .queue = RT_NEW(context, arena, int32_t, sites)};
    RT_CHECK(rt_new_assignment(context, arena, columns, sites, NULL, &state->placed));
    for (int squared = 0; squared <= RT_KERNEL_REACH; squared++)
        state->kernel[squared] = squared <= 1 ? 1 : 0.5F - 0.125F * logf((float)squared);
    return RETINO_OK;
}

static void take_off(rt_lattice_assignment *state, int32_t column) {
    state->placed.column_at[state->placed.site_of[column]] = RT_NO_COLUMN;
    state->placed.site_of[column] = RT_NO_SITE;
}

static void note_lifted(rt_lattice_assignment *state, int32_t column) {
    state->lifted[state->lifted_count] = column;
    state->lifted_from[state->lifted_count++] = state->placed.site_of[column];
}

static void take_all_off(rt_lattice_assignment *state) {
    for (int32_t column = 0; column < state->placed.columns; column++)
        if (state->placed.site_of[column] != RT_NO_SITE)
            take_off(state, column);
}

void rt_load_columns(rt_lattice_assignment *state, const rt_graph *bonds, const int32_t *site_of) {
    take_all_off(state);
    state->bonds = bonds;
    state->score = 0;
    state->lifted_count = 0;
    for (int32_t column = 0; column < state->placed.columns; column++) {
        if (site_of && site_of[column] != RT_NO_SITE)
            rt_put_column(state, column, site_of[column]);
        else
            note_lifted(state, column);
    }
    state->work = 0;
}

void rt_load_claims(rt_lattice_assignment *state, const rt_graph *bonds, const int32_t *site_of) {
    rt_assignment *placed = &state->placed;
    uint64_t contested = ++state->stamp;
    state->bonds = bonds;
    for (int32_t column = 0; column < placed->columns; column++) {
        int32_t site = site_of[column];
        if (site != RT_NO_SITE && placed->column_at[site] != RT_NO_COLUMN)
            state->site_stamp[site] = contested;
        if (site != RT_NO_SITE)
            placed->column_at[site] = column;
    }
    for (int32_t column = 0; column < placed->columns; column++) {
        int32_t site = site_of[column];
        if (site != RT_NO_SITE && state->site_stamp[site] != contested) {
            placed->site_of[column] = site;
            continue;
        }
        if (site != RT_NO_SITE)
            placed->column_at[site] = RT_NO_COLUMN;
        note_lifted(state, column);
    }
}

void rt_resize_assignment(rt_lattice_assignment *state, const rt_graph *bonds) {
    take_all_off(state);
    state->placed.columns = bonds->vertices;
    rt_load_columns(state, bonds, NULL);
}

float rt_column_fit(const rt_lattice_assignment *state, int32_t column) {
    float beside = 0, all = 1e-9F;
    RT_EACH_LINK (bond, state->bonds, column) {
        int32_t other = state->placed.site_of[bond->to];
        all += bond->weight;
        if (other != RT_NO_SITE && rt_reach(state, state->placed.site_of[column], other) == 1)
            beside += bond->weight;
    }
    return beside / all;
}

void rt_put_column(rt_lattice_assignment *state, int32_t column, int32_t site) {
    state->score += rt_worth_at(state, column, site);
    state->placed.site_of[column] = site;
    state->placed.column_at[site] = column;
    state->work++;
}

void rt_lift_column(rt_lattice_assignment *state, int32_t column) {
    state->score -= rt_worth_at(state, column, state->placed.site_of[column]);
    note_lifted(state, column);
    take_off(state, column);
}

void rt_keep_move(rt_lattice_assignment *state) {
    state->lifted_count = 0;
}

void rt_undo_move(rt_lattice_assignment *state, double score_before) {
    for (int32_t i = 0; i < state->lifted_count; i++)
        take_off(state, state->lifted[i]);
    for (int32_t i = 0; i < state->lifted_count; i++) {
        state->placed.site_of[state->lifted[i]] = state->lifted_from[i];
        state->placed.column_at[state->lifted_from[i]] = state->lifted[i];
    }
    state->score = score_before;
    state->lifted_count = 0;
}
