/* The faults that a channel's signal shows wherever it lies. Only correlations count, so no gain,
 * however high or low, makes a channel look dead. */
#include "check/check.h"
#include "core/source.h"
#include "manifold/space.h"

#define FAINT 0.2      /* of the typical strongest correlation */
#define FAR_CLOSER 0.1 /* than the next partner, in 1 - correlation */
#define UNUSUAL 0.15   /* of the typical 1 - strongest correlation */
#define ONE_PLACE 2    /* times that; a mix of two far channels is less like any other */
#define LEAST_USABLE 4 /* fewer columns have no typical correlation */

enum {
    MOST_BRIDGED = 4 /* a larger clump is a region of shared signal */
};

static double strongest(const rt_partners *partners, int32_t column, int rank) {
    return rank < partners->length ? -rt_partners_of(partners, column)[rank].cost : 0;
}

static retino_status median_strongest(retino_context *context, rt_check *self, double *median) {
    int32_t count = self->usable.graph.columns.count;
    rt_ranked *values = RT_NEW(context, self->arena, rt_ranked, count + 1);
    RT_CHECK(self->arena->status);
    for (int32_t column = 0; column < count; column++)
        values[column].cost = strongest(&self->usable.graph.partners, column, 0);
    rt_rank(values, count);
    *median = values[count / 2].cost;
    return RETINO_OK;
}

retino_status rt_find_dead(retino_context *context, rt_check *self) {
    const rt_correlations *varying = &self->usable.varying.columns;
    const retino_moments *moments = self->moments;
    bool *is_kept = RT_NEW(context, self->arena, bool, moments->columns);
    const int32_t *index = rt_index_columns(context, self->arena, varying);
    double typical;
    RT_CHECK(median_strongest(context, self, &typical));
    int64_t kept = 0;
    for (int32_t column = 0; column < moments->columns; column++) {
        if (self->site_of[column] == RT_NO_SITE)
            continue;
        double own =
            index[column] < 0 ? 0 : strongest(&self->usable.varying.partners, index[column], 0);
        if (index[column] < 0) {
            bool is_empty = moments->minimum[column] > moments->maximum[column];
            rt_add_fault(&self->faults, RT_DEAD, &column, 1, "%s",
                         is_empty ? "it has no value in any row" : "it never varies");
        } else if (varying->counts[index[column]] < (double)varying->min_shared) {
            rt_note(context, RETINO_WARNING,
                    "%s has only %.0f values, too few to check; see --min-shared",
                    rt_describe_chosen_column(&self->choice, moments->column_names, column).text,
                    varying->counts[index[column]]);
        } else if (self->usable.status[column] == RETINO_COLUMN_NOISE || own < FAINT * typical) {
            self->usable.status[column] = RETINO_COLUMN_NOISE;
            rt_add_fault(&self->faults, RT_DEAD, &column, 1,
                         "its strongest correlation is %.2f, where %.2f is typical", own, typical);
        } else {
            kept += is_kept[column] = true;
        }
    }
    if (kept < RT_MAX(LEAST_USABLE, self->faults.count / 2)) {
        self->faults.count = 0;
        rt_leave_undecided(
            &self->faults,
            "the recording cannot test the map: only %" PRId64
            " of its columns there correlate beyond chance, which reaches %.2f in %" PRId64 " rows",
            kept, rt_chance_level(varying), varying->rows);
    }
    return rt_narrow_partner_graph(context, self->arena, self->usable.graph, is_kept,
                                   &self->usable.graph);
}

/* How many partners are far closer to the column than all its others. */
static int count_twins(const rt_check *self, int32_t column, double typical) {
    const rt_partners *partners = &self->usable.graph.partners;
    int twins = 0;
    for (int rank = 0; rank < RT_MIN(MOST_BRIDGED, partners->length) - 1; rank++) {
        double own = 1 - strongest(partners, column, rank);
        if (own < UNUSUAL * (1 - typical) &&
            own < FAR_CLOSER * (1 - strongest(partners, column, rank + 1)))
            twins = rank + 1;
    }
    return twins;
}

/* Sensors that nearly touch see nearly the same, and that is no fault. */
static bool is_explained(const rt_check *self, int32_t column, int twins) {
    const rt_partner_graph *usable = &self->usable.graph;
    const rt_ranked *partners = rt_partners_of(&usable->partners, column);
    const rt_sites *sites = &self->sites;
    int32_t site = self->site_of[usable->columns.column[column]];
    int32_t twin = self->site_of[usable->columns.column[partners->index]];
    double nearness =
        rt_squared_gap(rt_site_point(sites, site), rt_site_point(sites, twin), sites->axes) /
        pow(rt_near_sites(sites, site)[RT_MIN(twins, sites->near_count - 1)].cost, 2);
    return 1 + partners->cost >= FAR_CLOSER * fmin(nearness, 1) * (1 + partners[twins].cost);
}

retino_status rt_find_bridged(retino_context *context, rt_check *self) {
    rt_partner_graph *usable = &self->usable.graph;
    bool *is_kept = RT_NEW(context, self->arena, bool, self->moments->columns);
    bool *is_viewed = RT_NEW(context, self->arena, bool, self->moments->columns);
    double typical;
    RT_CHECK(median_strongest(context, self, &typical));
    for (int32_t i = 0; i < usable->columns.count; i++)
        is_kept[usable->columns.column[i]] = is_viewed[usable->columns.column[i]] = true;
    for (int32_t i = 0; i < usable->columns.count; i++) {
        const rt_ranked *partners = rt_partners_of(&usable->partners, i);
        int twins = count_twins(self, i, typical);
        int32_t members[MOST_BRIDGED] = {usable->columns.column[i]};
        bool is_bridged = twins > 0 && is_kept[members[0]] && !is_explained(self, i, twins);
        for (int rank = 0; is_bridged && rank < twins; rank++) {
            members[rank + 1] = usable->columns.column[partners[rank].index];
            is_bridged = is_kept[members[rank + 1]] &&
                         count_twins(self, partners[rank].index, typical) == twins;
        }
        if (!is_bridged)
            continue;
        rt_add_fault(&self->faults, RT_BRIDGED, members, twins + 1,
                     "they correlate at %.4f with each other, and at %.4f with the next closest",
                     -partners[twins - 1].cost, -partners[twins].cost);
        for (int rank = 0; rank <= twins; rank++) {
            is_kept[members[rank]] = false;
            is_viewed[members[rank]] = 1 + partners[twins].cost < ONE_PLACE * (1 - typical);
        }
    }
    RT_CHECK(rt_narrow_partner_graph(context, self->arena, *usable, is_viewed, &self->viewed));
    return rt_narrow_partner_graph(context, self->arena, self->usable.graph, is_kept,
                                   &self->usable.graph);
}
