#include "check/places/verdict.h"

#include "check/places/tuning.h"

/* Whether the recording would have shown a swap with any of the column's nearest. */
static bool is_held_in_place(rt_change *change, int32_t column) {
    const rt_sites *sites = change->before.judge->sites;
    int32_t own = change->before.placed.site_of[column];
    bool is_held = true;
    for (int i = 0; is_held && i < RT_MIN(NEIGHBOURS_HEARD, sites->near_count); i++) {
        rt_propose_move(change, column, rt_near_sites(sites, own)[i].index);
        is_held = rt_share_place(sites, own, rt_near_sites(sites, own)[i].index) ||
                  rt_weigh_change(change).support <= -HOLDING_SUPPORT;
        rt_end_change(change, false);
    }
    return is_held;
}

typedef struct tally {
    int32_t borne_out, moved;
    int32_t contradicted, on_seam; /* the second counts those that lie beside another */
    double match;
} tally;

static tally take_tally(const rt_fresh_fit *fresh, const rt_map_repair *repair) {
    const rt_site_assignment *state = &repair->repaired;
    const rt_sites *sites = fresh->judge.sites;
    tally own = {0};
    for (int32_t a = 0; a < state->placed.columns; a++) {
        own.borne_out += rt_column_match(state, a) >= LEAST_MATCH;
        own.match += rt_column_match(state, a) / state->placed.columns;
        own.moved += state->placed.site_of[a] != repair->given.placed.site_of[a];
        if (!rt_is_on_seam(fresh, state, a))
            continue;
        bool is_alone = true;
        for (int i = 0; i < RT_MIN(NEIGHBOURS_HEARD, sites->near_count); i++) {
            int32_t other =
                state->placed.column_at[rt_near_sites(sites, state->placed.site_of[a])[i].index];
            is_alone &= other == RT_NO_COLUMN || !rt_is_on_seam(fresh, state, other);
        }
        own.contradicted++;
        own.on_seam += !is_alone;
    }
    return own;
}

static bool is_line(const rt_sites *sites) {
    int axes = 0;
    for (int axis = 0; axis < sites->places->axes[sites->kind]; axis++)
        axes += rt_varies_along(sites->places, sites->kind, axis);
    return axes == 1;
}

static void find_doubt(const rt_fresh_fit *fresh, const rt_map_repair *repair, tally own,
                       rt_faults *faults) {
    int32_t columns = fresh->graph.columns.count;
    if (own.borne_out < LEAST_BORNE_OUT * columns)
        rt_leave_undecided(faults,
                           "the recording bears out the places of only %d of the %d working "
                           "channels, on this map or any other that was found",
                           own.borne_out, columns);
    if (2 * own.moved > columns && own.match < NEW_MAP_MATCH)
        rt_leave_undecided(faults,
                           "the recording suits neither this map nor any other order of its "
                           "places that was found; it may be of another array");
    if (own.on_seam >= 2 * SEAM_COLUMNS ||
        own.contradicted > fmax(ODD_SHARE * columns, SEAM_COLUMNS) ||
        (is_line(fresh->judge.sites) && own.contradicted >= SEAM_COLUMNS))
        rt_leave_undecided(faults,
                           "%d channels correlate most with others that the map puts far from "
                           "them, and the recording supports no repair",
                           own.contradicted);
    if (repair->rival_columns > ODD_SHARE * columns)
        rt_leave_undecided(faults,
                           "another order of %d channels suits the recording better than the "
                           "map's, but not by enough to repair it",
                           repair->rival_columns);
}

bool rt_is_settled(const rt_fresh_fit *fresh, const rt_map_repair *repair) {
    rt_faults doubts = {0};
    tally own = take_tally(fresh, repair);
    find_doubt(fresh, repair, own, &doubts);
    return !*doubts.doubt && own.contradicted == 0 && repair->rival_columns == 0 &&
           (own.moved <= 2 || repair->is_patterned);
}

retino_status rt_reach_verdict(retino_context *context, const rt_fresh_fit *fresh,
                               rt_map_repair *repair, rt_check *check) {
    const rt_correlations *columns = &fresh->graph.columns;
    rt_faults *faults = &check->faults;
    rt_change change;
    RT_CHECK(rt_new_change(context, check->arena, &fresh->judge, fresh->found.fit,
                           repair->repaired.placed.site_of, &change));
    find_doubt(fresh, repair, take_tally(fresh, repair), faults);
    for (int32_t a = 0; a < columns->count; a++)
        faults->findings[columns->column[a]] =
            rt_is_on_seam(fresh, &repair->repaired, a)            ? RT_CONTRADICTED
            : *faults->doubt                                      ? RT_UNDECIDED
            : repair->has_rival[a]                                ? RT_CONTRADICTED
            : rt_column_match(&repair->repaired, a) < LEAST_MATCH ? RT_ILL_MATCHED
            : is_held_in_place(&change, a)                        ? RT_CONFIRMED
                                                                  : RT_INTERCHANGEABLE;
    if (*faults->doubt)
        rt_reassign(&repair->repaired.placed, repair->given.placed.site_of);
    faults->given_match = faults->corrected_match = 0;
    for (int32_t a = 0; a < columns->count; a++) {
        int32_t column = columns->column[a];
        faults->given_agreement[column] = rt_column_match(&repair->given, a);
        faults->agreement[column] = rt_column_match(&repair->repaired, a);
        faults->given_match += faults->given_agreement[column] / columns->count;
        faults->corrected_match += faults->agreement[column] / columns->count;
    }
    return rt_poll(context);
}
