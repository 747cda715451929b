#include "check/signals/signals.h"
#include "check/signals/tuning.h"

typedef struct listener {
    rt_check *check;
    const rt_partner_graph *varying;
    const int32_t *index, *holder;
    double typical; /* of the strongest correlations */
} listener;

static double strongest(const rt_partner_graph *graph, int32_t a) {
    return graph->partners.length > 0 ? -rt_partners_of(&graph->partners, a)->cost : 0;
}

static retino_status measure_typical(retino_context *context, listener *self) {
    const rt_partner_graph *usable = &self->check->usable.graph;
    rt_ranked *values = RT_NEW(context, self->check->arena, rt_ranked, usable->columns.count + 1);
    RT_CHECK(self->check->arena->status);
    for (int32_t a = 0; a < usable->columns.count; a++)
        values[a].cost = strongest(usable, a);
    self->typical = rt_median(values, usable->columns.count);
    return RETINO_OK;
}

/* Gives its loudness and its strongest correlation, each over the median of its neighbours on the
 * map. */
static void compare_with_neighbours(const listener *self, int32_t column, double *loudness,
                                    double *likeness) {
    const rt_sites *sites = &self->check->sites;
    const double *deviation = self->varying->columns.deviation;
    rt_ranked deviations[RT_AROUND], correlations[RT_AROUND];
    int count = 0;
    for (int i = 0; i < sites->near_count && count < RT_AROUND; i++) {
        int32_t other = self->holder[rt_near_sites(sites, self->check->site_of[column])[i].index];
        if (other < 0 || self->index[other] < 0)
            continue;
        deviations[count] = (rt_ranked){deviation[self->index[other]]};
        correlations[count++] = (rt_ranked){strongest(self->varying, self->index[other])};
    }
    *loudness = deviation[self->index[column]] / rt_median(deviations, count);
    *likeness = strongest(self->varying, self->index[column]) / rt_median(correlations, count);
}

static bool is_working(retino_context *context, const listener *self, int32_t column) {
    rt_check *check = self->check;
    const rt_correlations *varying = &self->varying->columns;
    const retino_moments *moments = check->moments;
    int32_t a = self->index[column];
    if (a < 0) {
        bool is_empty = moments->minimum[column] > moments->maximum[column];
        rt_add_fault(&check->faults, RT_DEAD, &column, 1, "%s",
                     is_empty ? "it has no value in any row" : "it never varies");
        return false;
    }
    if (varying->counts[a] < (double)varying->min_shared) {
        rt_note(context, RETINO_WARNING,
                "%s has only %.0f values, too few to check; see --min-shared",
                rt_describe_chosen_column(&check->choice, moments->column_names, column).text,
                varying->counts[a]);
        check->faults.findings[column] = RT_TOO_FEW_VALUES;
        return false;
    }
    double own = strongest(self->varying, a), loudness, likeness;
    bool is_faint =
        check->usable.status[column] == RETINO_COLUMN_NOISE || own < FAINT * self->typical;
    compare_with_neighbours(self, column, &loudness, &likeness);
    bool has_signal = check->usable.status[column] != RETINO_COLUMN_NOISE;
    if (loudness >= (has_signal ? LOUD : DEAFENING) && likeness < DROWNED)
        rt_add_fault(&check->faults, RT_NOISY, &column, 1,
                     "it is %.3g times as loud as its neighbours, and its strongest correlation is "
                     "%.2f, where theirs is %.2f",
                     loudness, own, own / likeness);
    else if (is_faint)
        rt_add_fault(&check->faults, RT_DEAD, &column, 1,
                     "its strongest correlation is %.2f, where %.2f is typical", own,
                     self->typical);
    else
        return true;
    check->usable.status[column] = RETINO_COLUMN_NOISE;
    return false;
}

retino_status rt_find_dead(retino_context *context, rt_check *self) {
    const rt_correlations *varying = &self->usable.varying.columns;
    listener own = {self, &self->usable.varying, rt_index_columns(context, self->arena, varying),
                    rt_list_holders(context, self)};
    RT_CHECK(measure_typical(context, &own));
    int64_t kept = 0;
    for (int32_t column = 0; column < self->moments->columns; column++) {
        if (self->is_sound[column] && !is_working(context, &own, column))
            rt_set_column_aside(self, column);
        kept += self->is_sound[column];
    }
    if (kept >= RT_MAX(LEAST_USABLE, self->faults.count / 2))
        return RETINO_OK;
    self->faults.count = 0;
    rt_leave_undecided(
        &self->faults,
        "the recording cannot test the map: only %" PRId64
        " of its columns there correlate beyond chance, which reaches %.2f in %" PRId64 " rows",
        kept, rt_chance_level(varying), varying->rows);
    return RETINO_OK;
}
