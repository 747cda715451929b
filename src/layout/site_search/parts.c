#include "layout/site_search/parts.h"

#include "layout/site_search/tuning.h"
#include "numeric/disjoint_sets.h"

typedef struct grouping {
    const rt_partner_graph *usable;
    int32_t columns, count;
    rt_edge *edges;
    rt_ranked *order; /* of the edges, strongest first */
} grouping;

/* A tie counts by the partners that its ends share, so crosstalk between two parts joins nothing.
 */
static retino_status rank_ties(retino_context *context, rt_arena *scratch, const rt_graph *ties,
                               grouping *self) {
    self->edges = RT_NEW(context, scratch, rt_edge, ties->start[self->columns] + 1);
    self->order = RT_NEW(context, scratch, rt_ranked, ties->start[self->columns] + 1);
    float *own = RT_NEW(context, scratch, float, self->columns);
    RT_CHECK(scratch->status);
    const rt_correlations *columns = &self->usable->columns;
    double chance = rt_chance_level(columns);
    for (int32_t column = 0; column < self->columns; column++) {
        RT_CHECK(rt_poll(context));
        RT_EACH_LINK (tie, ties, column) {
            own[tie->to] = tie->weight;
        }
        RT_EACH_LINK (tie, ties, column) {
            if (tie->to < column || fabs(rt_correlation(columns, column, tie->to)) <= chance)
                continue;
            double shared = LONE_TIE;
            RT_EACH_LINK (next, ties, tie->to) {
                shared += own[next->to] * next->weight;
            }
            self->order[self->count] = (rt_ranked){-tie->weight * shared, self->count};
            self->edges[self->count++] = (rt_edge){column, tie->to, 1};
        }
        RT_EACH_LINK (tie, ties, column) {
            own[tie->to] = 0;
        }
    }
    rt_rank(self->order, self->count);
    return RETINO_OK;
}

/* Kruskal's joins, up to the last at which most columns would find room if the largest groups went
 * to the largest parts. That number is the sum over all sizes of the groups or the parts that
 * reach the size, whichever are fewer. */
static retino_status group_columns(retino_context *context, rt_arena *arena, rt_arena *scratch,
                                   const grouping *self, rt_array_parts *found, int32_t *most) {
    const rt_pieces *parts = &found->parts;
    int32_t largest = (int32_t)(OVERFLOW_SHARE * parts->size[0]), joined = 0, best = 0;
    int32_t *unfilled = RT_NEW(context, scratch, int32_t, largest + 1); /* parts less groups */
    rt_edge *joins = RT_NEW(context, scratch, rt_edge, self->columns);
    rt_disjoint_sets sets;
    RT_CHECK(rt_new_disjoint_sets(context, scratch, self->columns, &sets));
    for (int32_t part = 0; part < parts->count; part++)
        for (int32_t size = 1; size <= parts->size[part]; size++)
            unfilled[size]++;
    unfilled[1] -= self->columns;
    int32_t housed = *most = RT_MIN(parts->count, self->columns);
    for (int32_t i = 0; i < self->count; i++) {
        rt_edge edge = self->edges[self->order[i].index];
        int32_t a = sets.size[rt_set_of(&sets, edge.from)],
                b = sets.size[rt_set_of(&sets, edge.to)];
        if (!rt_join_sets(&sets, edge.from, edge.to, false, largest))
            continue;
        joins[joined++] = edge;
        for (int32_t size = 1; size <= RT_MIN(a, b); size++) {
            housed -= unfilled[size]++ >= 0;
            housed += unfilled[RT_MAX(a, b) + size]-- > 0;
        }
        best = housed >= *most ? joined : best;
        *most = RT_MAX(*most, housed);
    }
    rt_graph forest;
    RT_CHECK(rt_graph_build(context, scratch, self->columns, joins, best, RT_ADD_UP, &forest));
    return rt_graph_pieces(context, arena, &forest, &found->groups);
}

/* How many of the columns' `ranks` strongest partners are in another group, and beyond chance. */
static int64_t count_crossings(const rt_partner_graph *usable, const rt_array_parts *found,
                               int ranks) {
    const int32_t *group = found->groups.piece_of;
    double chance = rt_chance_level(&usable->columns);
    int64_t count = 0;
    for (int32_t column = 0; column < usable->columns.count; column++) {
        for (int i = 0; i < RT_MIN(ranks, usable->partners.length); i++) {
            rt_ranked partner = rt_partners_of(&usable->partners, column)[i];
            count += group[partner.index] != group[column] && -partner.cost > chance;
        }
    }
    return count;
}

retino_status rt_find_array_parts(retino_context *context, rt_arena *arena,
                                  const rt_partner_graph *usable, const rt_graph *ties,
                                  const rt_sites *sites, rt_array_parts *found) {
    retino_status status = RETINO_OK;
    rt_arena scratch = {0};
    grouping self = {usable, usable->columns.count};
    *found = (rt_array_parts){0};
    for (int by_layer = sites->layers > 1; by_layer >= 0 && !found->parts.count; by_layer--) {
        rt_array_parts trial = {by_layer ? sites->layer_parts : sites->parts,
                                .are_layers = by_layer};
        int32_t housed;
        /* Probes that differ in nothing but their shank are more than layers. */
        if (by_layer && trial.parts.count == sites->parts.count)
            continue;
        if (trial.parts.count < 2 || trial.parts.size[trial.parts.count - 1] < 2)
            continue;
        if (!self.edges)
            RT_TRY(rank_ties(context, &scratch, ties, &self));
        RT_TRY(group_columns(context, arena, &scratch, &self, &trial, &housed));
        if (housed < WELL_HOUSED * self.columns || trial.groups.count < 2)
            continue;
        /* One surface can be cut into groups of any size, but not without cutting close ties. */
        if (by_layer && count_crossings(usable, &trial, TIES / 3) > trial.parts.count)
            continue;
        trial.share_signal = !by_layer && count_crossings(usable, &trial, TIES) > trial.parts.count;
        *found = trial;
    }
cleanup:
    rt_arena_free(&scratch);
    return status;
}
