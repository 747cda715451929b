#include "check/signals/bridges.h"

#include "check/signals/signals.h"
#include "check/signals/tuning.h"
#include "manifold/space.h"

#include <string.h>

#define EXACT 1e-9 /* A distance under this is only rounding. */

int32_t rt_count_twins(const rt_ranked *partners, int32_t count, double typical) {
    int32_t twins = 0;
    for (int32_t rank = 0; rank + 1 < count && 1 + partners[rank].cost < UNUSUAL * typical + EXACT;
         rank++)
        if (fmax(1 + partners[rank].cost, EXACT) < FAR_CLOSER * (1 + partners[rank + 1].cost))
            twins = rank + 1;
    return twins;
}

typedef struct finder {
    rt_check *check;
    const rt_partner_graph *usable;
    double typical;
    rt_ranked *partners; /* of one column */
    int32_t *members;
} finder;

/* Twins are passed over, as most channels may have one. */
static void measure_typical(finder *self) {
    const rt_partners *partners = &self->usable->partners;
    for (int32_t a = 0; a < self->usable->columns.count; a++) {
        const rt_ranked *own = rt_partners_of(partners, a);
        int32_t twins = rt_count_twins(own, RT_MIN(partners->length, LEAST_USABLE + 1), 1);
        self->partners[a] = (rt_ranked){1 + own[twins].cost};
    }
    self->typical = rt_median(self->partners, self->usable->columns.count);
}

/* A bridge may be larger than the list of partners, and then all columns are ranked. */
static const rt_ranked *list_partners(const finder *self, int32_t a, int32_t *count) {
    const rt_correlations *columns = &self->usable->columns;
    const rt_ranked *own = rt_partners_of(&self->usable->partners, a);
    *count = self->usable->partners.length;
    if (!columns->matrix || 1 + own[*count - 1].cost >= UNUSUAL * self->typical + EXACT)
        return own;
    *count = 0;
    for (int32_t b = 0; b < columns->count; b++)
        if (b != a)
            self->partners[(*count)++] = (rt_ranked){-fabs(rt_correlation(columns, a, b)), b};
    rt_rank(self->partners, *count);
    return self->partners;
}

/* The squared distance between two columns on the map, over that to the first one's neighbour of a
 * rank. */
static double nearness(const finder *self, int32_t a, int32_t b, int32_t rank) {
    const rt_sites *sites = &self->check->sites;
    int32_t site = self->check->site_of[self->usable->columns.column[a]];
    int32_t other = self->check->site_of[self->usable->columns.column[b]];
    return rt_squared_gap(rt_site_point(sites, site), rt_site_point(sites, other), sites->axes) /
           pow(rt_near_sites(sites, site)[RT_MIN(rank, sites->near_count - 1)].cost, 2);
}

static void find_twins(const finder *self, int32_t a) {
    rt_check *check = self->check;
    const rt_correlations *columns = &self->usable->columns;
    int32_t count;
    const rt_ranked *partners = list_partners(self, a, &count);
    int32_t twins = rt_count_twins(partners, count, self->typical);
    double next = 1 + partners[twins].cost;
    /* Sensors that nearly touch see nearly the same, and that is no fault. */
    if (twins == 0 || 1 + partners->cost >=
                          FAR_CLOSER * fmin(nearness(self, a, partners->index, twins), 1) * next)
        return;
    self->members[twins] = columns->column[a];
    for (int32_t rank = 0; rank < twins; rank++) {
        self->members[rank] = columns->column[partners[rank].index];
        if (!check->is_sound[self->members[rank]])
            return;
    }
    double weakest = rt_correlation(columns, a, partners[twins - 1].index);
    rt_add_fault(&check->faults, RT_BRIDGED, self->members, twins + 1,
                 "they correlate at %.4f with each other, and at %.4f with the next closest",
                 weakest, 1 - next);
    if (weakest < 0)
        rt_describe_fault(&check->faults, RT_NO_PATTERN, "one is an inverted copy of another");
    for (int32_t i = 0; i <= twins; i++) {
        check->is_sound[self->members[i]] = false;
        check->is_viewed[self->members[i]] = next < ONE_PLACE * self->typical;
    }
}

/* A far channel plus noise has nothing in common with any third that it does not owe to that one.
 */
static void find_source(const finder *self, int32_t a) {
    const rt_correlations *columns = &self->usable->columns;
    const rt_ranked *partners = rt_partners_of(&self->usable->partners, a);
    int32_t source = partners->index, pair[] = {columns->column[a], columns->column[source]};
    double own = rt_correlation(columns, a, source), most = 0;
    if (self->usable->partners.length <= 2 * RT_AROUND || !self->check->is_sound[pair[1]] ||
        fabs(own) < NEAR_COPY || fabs(own) > 1 - EXACT ||
        nearness(self, a, source, 2 * RT_AROUND) <= 1)
        return;
    for (int rank = 1; rank <= RT_AROUND; rank++) {
        double third = rt_correlation(columns, source, partners[rank].index);
        double partial = (rt_correlation(columns, a, partners[rank].index) - own * third) /
                         sqrt(fmax((1 - own * own) * (1 - third * third), EXACT));
        most = fmax(most, fabs(partial));
    }
    if (most >= fmax(MERE_COPY, rt_chance_level(columns)) ||
        rt_chance_level(columns) > 2 * MERE_COPY || -partners[RT_AROUND].cost < DROWNED * fabs(own))
        return;
    rt_add_fault(&self->check->faults, RT_BRIDGED, pair, 2,
                 "they lie far apart and correlate at %.4f, and the copy has no signal of its own",
                 own);
    rt_describe_fault(&self->check->faults, RT_NO_PATTERN,
                      "channel %d is a noisy copy of channel %d",
                      rt_input_number(self->check, pair[0]), rt_input_number(self->check, pair[1]));
    rt_set_column_aside(self->check, pair[0]);
}

/* A run of pairs, each one channel on from the last, is one fault. `pairs` is scratch, per column.
 */
static void join_runs(const finder *self, int32_t first_fault, rt_ranked *pairs) {
    rt_faults *faults = &self->check->faults;
    int32_t count = faults->count - first_fault;
    const int32_t *columns = faults->columns + faults->starts[first_fault];
    if (count < LEAST_USABLE ||
        faults->starts[faults->count] - faults->starts[first_fault] != 2 * (int64_t)count)
        return;
    for (int32_t i = 0; i < count; i++)
        pairs[i] = (rt_ranked){columns[2L * i], columns[2L * i + 1]};
    rt_rank(pairs, count);
    for (int32_t i = 0; i < count; i++) {
        if (pairs[i].cost != pairs->cost + i || pairs[i].index != pairs->index + i)
            return;
        self->members[i] = (int32_t)pairs[i].cost;
        self->members[count + i] = pairs[i].index;
    }
    char evidence[RT_EVIDENCE_SIZE];
    memcpy(evidence, faults->evidence + (int64_t)first_fault * RT_EVIDENCE_SIZE, sizeof evidence);
    faults->count = first_fault;
    rt_add_fault(faults, RT_BRIDGED, self->members, 2 * count, "in one pair, %s", evidence);
    rt_describe_fault(faults, RT_NO_PATTERN, "channels %d–%d duplicate %d–%d",
                      rt_input_number(self->check, self->members[count]),
                      rt_input_number(self->check, self->members[2 * count - 1]),
                      rt_input_number(self->check, self->members[0]),
                      rt_input_number(self->check, self->members[count - 1]));
}

retino_status rt_find_bridged(retino_context *context, rt_check *self) {
    const rt_correlations *columns = &self->usable.graph.columns;
    finder own = {self, &self->usable.graph, 0,
                  RT_NEW(context, self->arena, rt_ranked, columns->count),
                  RT_NEW(context, self->arena, int32_t, columns->count)};
    RT_CHECK(self->arena->status);
    measure_typical(&own);
    int32_t first_fault = self->faults.count;
    for (int32_t a = 0; a < columns->count; a++)
        if (self->is_sound[columns->column[a]])
            find_twins(&own, a);
    join_runs(&own, first_fault, own.partners);
    for (int32_t a = 0; a < columns->count; a++)
        if (self->is_sound[columns->column[a]])
            find_source(&own, a);
    return rt_poll(context);
}

retino_status rt_find_all_alike(retino_context *context, rt_check *self) {
    const rt_correlations *columns = &self->usable.graph.columns;
    int32_t *members = RT_NEW(context, self->arena, int32_t, columns->count + 1);
    RT_CHECK(self->arena->status);
    double weakest = 1;
    for (int32_t a = 0; a < columns->count && weakest >= ALL_ALIKE; a++) {
        members[a] = columns->column[a];
        weakest = fmin(weakest, fabs(rt_correlation(columns, 0, a)));
    }
    if (columns->count < LEAST_USABLE || weakest < ALL_ALIKE)
        return RETINO_OK;
    rt_add_fault(&self->faults, RT_BRIDGED, members, columns->count,
                 "each correlates with the first at %.4f or more", weakest);
    rt_describe_fault(&self->faults, RT_NO_PATTERN, "all channels carry one signal");
    *self->faults.doubt = 0;
    rt_leave_undecided(&self->faults,
                       "all channels carry one signal, which says nothing of their places");
    return RETINO_OK;
}
