#include "check/verdict.h"

#include "check/tuning.h"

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

retino_status rt_reach_verdict(retino_context *context, const rt_fresh_fit *fresh,
                               rt_map_repair *repair, rt_check *check) {
    const rt_correlations *columns = &fresh->graph.columns;
    rt_faults *faults = &check->faults;
    int32_t borne_out = 0, contradicted = 0, moved = 0;
    double match = 0;
    rt_change change;
    RT_CHECK(rt_new_change(context, check->arena, &fresh->judge, fresh->found.fit,
                           repair->repaired.placed.site_of, &change));
    for (int32_t a = 0; a < columns->count; a++) {
        bool is_borne_out = rt_column_match(&repair->repaired, a) >= LEAST_MATCH;
        borne_out += is_borne_out;
        match += rt_column_match(&repair->repaired, a) / columns->count;
        moved += repair->repaired.placed.site_of[a] != repair->given.placed.site_of[a];
        contradicted += rt_is_on_seam(fresh, &repair->repaired, a);
        faults->is_tested[columns->column[a]] = is_borne_out && is_held_in_place(&change, a);
    }
    if (borne_out < LEAST_BORNE_OUT * columns->count)
        rt_leave_undecided(faults,
                           "the recording bears out the places of only %d of the %d working "
                           "channels, on this map or any other that was found",
                           borne_out, columns->count);
    if (2 * moved > columns->count && match < NEW_MAP_MATCH)
        rt_leave_undecided(faults,
                           "the recording suits neither this map nor any other order of its "
                           "places that was found; it may be of another array");
    if (contradicted >= SEAM_COLUMNS)
        rt_leave_undecided(faults,
                           "%d channels correlate most with others that the map puts far from "
                           "them, and the recording supports no repair",
                           contradicted);
    if (repair->rival_columns >= DOUBTFUL_COLUMNS)
        rt_leave_undecided(faults,
                           "another order of %d channels suits the recording better than the "
                           "map's, but not by enough to repair it",
                           repair->rival_columns);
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
