/* Neighbours run together, so signs are spread along the strongest correlations between them. */
#include "check/signals/signals.h"
#include "check/signals/tuning.h"
#include "core/types.h"
#include "layout/views/evidence.h"
#include "numeric/disjoint_sets.h"

bool rt_may_have_inversions(const rt_check *self) {
    const rt_partner_graph *usable = &self->usable.graph;
    int length = RT_MIN(RT_AROUND, usable->partners.length);
    for (int32_t a = 0; a < usable->columns.count; a++) {
        int opposed = 0;
        for (int i = 0; i < length; i++)
            opposed += rt_correlation(&usable->columns, a,
                                      rt_partners_of(&usable->partners, a)[i].index) < 0;
        if (2 * opposed > length)
            return true;
    }
    return false;
}

typedef struct polarity {
    const rt_correlations *columns;
    int32_t count;
    rt_edge *pairs;   /* of neighbours on the map, with their correlations */
    rt_ranked *order; /* strongest first */
    rt_disjoint_sets sets;
    bool *is_inverted;
} polarity;

static void list_pairs(const rt_check *check, const int32_t *index, const int32_t *holder,
                       polarity *self) {
    const rt_sites *sites = &check->sites;
    double chance = rt_chance_level(self->columns);
    for (int32_t a = 0; a < self->columns->count; a++) {
        int32_t site = check->site_of[self->columns->column[a]];
        for (int i = 0, found = 0; i < sites->near_count && found < LEAST_USABLE; i++) {
            int32_t other = holder[rt_near_sites(sites, site)[i].index];
            if (other < 0 || index[other] < 0)
                continue;
            double correlation = rt_correlation(self->columns, a, index[other]);
            self->pairs[self->count] = (rt_edge){a, index[other], (float)correlation};
            self->order[self->count] = (rt_ranked){-fabs(correlation), self->count};
            self->count += fabs(correlation) > chance;
            found++;
        }
    }
    rt_rank(self->order, self->count);
}

/* In each connected part, the smaller side is the inverted one. `opposed` is zeroed scratch. */
static void spread_signs(polarity *self, int32_t *opposed) {
    for (int32_t i = 0; i < self->count; i++) {
        rt_edge pair = self->pairs[self->order[i].index];
        rt_join_sets(&self->sets, pair.from, pair.to, pair.weight < 0, INT32_MAX);
    }
    for (int32_t a = 0; a < self->columns->count; a++)
        opposed[rt_set_of(&self->sets, a)] += rt_opposes_root(&self->sets, a);
    for (int32_t a = 0; a < self->columns->count; a++) {
        int32_t root = rt_set_of(&self->sets, a);
        self->is_inverted[a] =
            rt_opposes_root(&self->sets, a) != (2 * opposed[root] > self->sets.size[root]);
    }
}

/* Whether neighbours run together as a rule, and nearly always once the signs are put right. */
static bool has_one_polarity(const polarity *self) {
    int32_t positive = 0, frustrated = 0;
    for (const rt_edge *pair = self->pairs; pair < self->pairs + self->count; pair++) {
        positive += pair->weight > 0;
        frustrated +=
            (pair->weight < 0) != (self->is_inverted[pair->from] != self->is_inverted[pair->to]);
    }
    return 2 * positive > self->count && frustrated <= FRUSTRATED * self->count;
}

typedef struct border {
    double across, pairs;
    int64_t agreeing; /* rows whose changes go together across it, less those that go apart */
} border;

/* Two sound channels may drift apart, but their quick changes still go together. */
static int64_t count_agreeing(const rt_timeline *timeline, const rt_correlations *columns,
                              const rt_edge *pair) {
    retino_type type = columns->moments->type;
    int64_t sum = 0;
    for (int64_t row = RT_STEP_ROWS; row < timeline->rows; row++) {
        double values[4];
        for (int i = 0; i < 4; i++) {
            const char *own = rt_timeline_row(timeline, i % 2 ? row : row - RT_STEP_ROWS);
            rt_to_doubles(type,
                          own + retino_type_size(type) *
                                    (size_t)columns->column[i / 2 ? pair->to : pair->from],
                          1, &values[i]);
        }
        double product = (values[1] - values[0]) * (values[3] - values[2]);
        sum += (product > 0) - (product < 0);
    }
    return sum;
}

/* Joins the inverted columns that touch, and measures each such region's border at its root. */
static void measure_borders(polarity *self, const rt_timeline *timeline, border *borders) {
    const rt_edge *end = self->pairs + self->count;
    rt_separate_sets(&self->sets);
    for (const rt_edge *pair = self->pairs; pair < end; pair++)
        if (self->is_inverted[pair->from] && self->is_inverted[pair->to])
            rt_join_sets(&self->sets, pair->from, pair->to, false, INT32_MAX);
    for (const rt_edge *pair = self->pairs; pair < end; pair++) {
        if (self->is_inverted[pair->from] == self->is_inverted[pair->to])
            continue;
        border *own =
            &borders[rt_set_of(&self->sets, self->is_inverted[pair->from] ? pair->from : pair->to)];
        own->across += pair->weight;
        own->pairs++;
        own->agreeing += count_agreeing(timeline, self->columns, pair);
    }
}

/* A channel in the wrong place may run against its neighbours too, but not against its partners. */
static bool is_borne_out(const polarity *self, const rt_partners *partners, int32_t a) {
    int32_t partner = rt_partners_of(partners, a)->index;
    return (rt_correlation(self->columns, a, partner) < 0) != self->is_inverted[partner];
}

static retino_status test_polarity(retino_context *context, const rt_timeline *timeline,
                                   const rt_partner_graph *graph, rt_check *self) {
    const rt_correlations *columns = &graph->columns;
    rt_arena *arena = self->arena;
    polarity own = {columns, 0,
                    RT_NEW_2D(context, arena, rt_edge, columns->count + 1, LEAST_USABLE),
                    RT_NEW_2D(context, arena, rt_ranked, columns->count + 1, LEAST_USABLE),
                    .is_inverted = RT_NEW(context, arena, bool, columns->count)};
    const int32_t *index = rt_index_columns(context, arena, columns),
                  *holder = rt_list_holders(context, self);
    int32_t *scratch = RT_NEW(context, arena, int32_t, columns->count);
    border *borders = RT_NEW(context, arena, border, columns->count);
    RT_CHECK(rt_new_disjoint_sets(context, arena, columns->count, &own.sets));
    list_pairs(self, index, holder, &own);
    spread_signs(&own, scratch);
    if (!has_one_polarity(&own))
        return RETINO_OK;
    measure_borders(&own, timeline, borders);
    double typical = -own.order[own.count / 2].cost;
    for (int32_t column = 0; column < self->moments->columns; column++) {
        if (index[column] < 0 || !own.is_inverted[index[column]])
            continue;
        int32_t root = rt_set_of(&own.sets, index[column]);
        double across = borders[root].across / borders[root].pairs;
        if (borders[root].pairs >= LEAST_USABLE && across < -CLEARLY_OPPOSED * typical &&
            borders[root].agreeing <= 0 && is_borne_out(&own, &graph->partners, index[column]))
            rt_add_fault(&self->faults, RT_INVERTED, &column, 1,
                         "%s at %.2f with the neighbours, where %.2f is typical",
                         own.sets.size[root] > 1 ? "its region correlates" : "it correlates",
                         across, typical);
    }
    return RETINO_OK;
}

retino_status rt_find_inverted(retino_context *context, const rt_timeline *timeline,
                               rt_check *self) {
    int32_t before = self->faults.count;
    if (self->usable.graph.columns.count < LEAST_USABLE)
        return RETINO_OK;
    RT_CHECK(test_polarity(context, timeline, &self->usable.graph, self));
    if (self->faults.count > before || rt_is_plain(self->clearest) ||
        self->clearest.signal >= RT_ENVELOPES)
        return RETINO_OK;
    retino_status status;
    rt_seen seen = {0};
    rt_partner_graph graph;
    rt_recording recording = {&self->usable.graph.columns, &timeline->table->stretches,
                              .may_be_inverted = true};
    RT_TRY(rt_see_view(context, &recording, self->clearest, &seen));
    RT_TRY(rt_find_view_partners(context, &recording, &seen, self->usable.graph.partners.length,
                                 &graph));
    status = test_polarity(context, timeline, &graph, self);
cleanup:
    rt_seen_free(&seen);
    return status;
}
