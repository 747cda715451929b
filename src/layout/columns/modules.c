#include "layout/columns/modules.h"

#include "layout/columns/groups.h"
#include "numeric/graphs/communities.h"

#include <retino/layout.h>

/* A module has so many columns, or in a narrow table one in fifty, and at least two. */
#define LEAST_SIZE 5
#define COLUMNS_PER_MEMBER 50

#define RESOLUTION_STEP 1.5 /* while there are fewer modules than were asked for */
#define MOST_RESOLUTION 2000

typedef struct grouping {
    rt_arena arena;
    rt_graph graph;
    int32_t *group_of; /* per vertex; -1 for none */
    rt_ranked *groups; /* largest first; the cost is minus the size */
    int32_t count;
} grouping;

static retino_status link_partners(retino_context *context, const rt_partner_graph *partners,
                                   const uint8_t *status, grouping *self) {
    const rt_correlations *columns = &partners->columns;
    int32_t length = RT_MIN(partners->partners.length, RT_GROUPING_PARTNERS);
    rt_edge *edges = RT_NEW_2D(context, &self->arena, rt_edge, columns->count, length);
    RT_CHECK(self->arena.status);
    int64_t count = 0;
    double chance = rt_chance_level(columns);
    for (int32_t a = 0; a < columns->count; a++) {
        const rt_ranked *list = rt_partners_of(&partners->partners, a);
        for (int32_t i = 0; i < length && -list[i].cost > chance; i++)
            if (status[columns->column[a]] != RETINO_COLUMN_NOISE &&
                status[columns->column[list[i].index]] != RETINO_COLUMN_NOISE)
                edges[count++] = (rt_edge){a, list[i].index, (float)(list[i].cost * list[i].cost)};
    }
    return rt_graph_build(context, &self->arena, columns->count, edges, count, RT_KEEP_LEAST,
                          &self->graph);
}

/* Numbers the groups from the largest, and dissolves all but the `most` largest of `least` or more
 * members. */
static retino_status rank_groups(retino_context *context, grouping *self, int32_t least,
                                 int32_t most) {
    int32_t *number = RT_NEW(context, &self->arena, int32_t, self->count), kept = 0;
    RT_CHECK(self->arena.status);
    for (int32_t group = 0; group < self->count; group++)
        self->groups[group] = (rt_ranked){0, group};
    for (int32_t vertex = 0; vertex < self->graph.vertices; vertex++)
        if (self->group_of[vertex] >= 0)
            self->groups[self->group_of[vertex]].cost--;
    rt_rank(self->groups, self->count);
    for (int32_t i = 0; i < self->count; i++)
        number[self->groups[i].index] = -self->groups[i].cost >= least && i < most ? kept++ : -1;
    for (int32_t vertex = 0; vertex < self->graph.vertices; vertex++)
        if (self->group_of[vertex] >= 0)
            self->group_of[vertex] = number[self->group_of[vertex]];
    self->count = kept;
    return RETINO_OK;
}

/* Joins the two groups that cost the least modularity, until `wanted` are left. */
static retino_status join_groups(retino_context *context, grouping *self, int32_t wanted) {
    int64_t count = self->count;
    double *between = RT_NEW_2D(context, &self->arena, double, count, count), all = 0;
    double *total = RT_NEW(context, &self->arena, double, count);
    RT_CHECK(self->arena.status);
    for (int32_t vertex = 0; vertex < self->graph.vertices; vertex++) {
        int32_t own = self->group_of[vertex];
        RT_EACH_LINK (link, &self->graph, vertex) {
            if (own >= 0 && self->group_of[link->to] >= 0) {
                between[own * count + self->group_of[link->to]] += link->weight;
                total[own] += link->weight;
                all += link->weight;
            }
        }
    }
    for (int64_t left = count; left > wanted; left--) {
        RT_CHECK(rt_poll(context));
        int32_t kept = 0, gone = 0;
        double best = -INFINITY;
        for (int32_t a = 0; a < count; a++) {
            for (int32_t b = a + 1; !isnan(total[a]) && b < count; b++) {
                double gain = between[a * count + b] * all - total[a] * total[b];
                if (gain > best) {
                    best = gain;
                    kept = a;
                    gone = b;
                }
            }
        }
        for (int64_t other = 0; other < count; other++)
            between[other * count + kept] = between[kept * count + other] +=
                between[gone * count + other];
        total[kept] += total[gone];
        total[gone] = NAN;
        for (int32_t vertex = 0; vertex < self->graph.vertices; vertex++)
            self->group_of[vertex] = self->group_of[vertex] == gone ? kept : self->group_of[vertex];
    }
    return rank_groups(context, self, 1, wanted);
}

static retino_status find_groups(retino_context *context, grouping *self, int32_t wanted) {
    int32_t least = RT_MAX(RT_MIN(LEAST_SIZE, self->graph.vertices / COLUMNS_PER_MEMBER), 2);
    double resolution = 1, best_resolution = 1;
    int32_t most = -1;
    /* Past some resolution, the groups grow too small to count. */
    for (bool is_last = false;;) {
        RT_CHECK(
            rt_find_communities(context, &self->graph, resolution, self->group_of, &self->count));
        RT_CHECK(rank_groups(context, self, least, RT_MOST_MODULES));
        if (self->count >= wanted || is_last)
            break;
        best_resolution = self->count > most ? resolution : best_resolution;
        most = RT_MAX(most, self->count);
        is_last = resolution > MOST_RESOLUTION;
        resolution = is_last ? best_resolution : resolution * RESOLUTION_STEP;
    }
    if (self->count < wanted)
        rt_note(context, RETINO_WARNING,
                "the correlations beyond chance make only %d module%s, not the %d of --modules",
                self->count, rt_plural(self->count), wanted);
    return wanted > 0 && self->count > wanted ? join_groups(context, self, wanted) : RETINO_OK;
}

retino_status rt_find_modules(retino_context *context, rt_arena *arena,
                              const rt_partner_graph *partners, const uint8_t *column_status,
                              int32_t wanted, rt_modules *modules) {
    retino_status status;
    const rt_correlations *columns = &partners->columns;
    int64_t all = columns->moments->columns;
    grouping self = {0};
    self.group_of = RT_NEW(context, &self.arena, int32_t, columns->count);
    self.groups = RT_NEW(context, &self.arena, rt_ranked, columns->count);
    RT_TRY(link_partners(context, partners, column_status, &self));
    RT_TRY(find_groups(context, &self, wanted));
    *modules = (rt_modules){self.count, RT_NEW(context, arena, int32_t, all),
                            RT_NEW(context, arena, double, all)};
    RT_TRY(arena->status);
    for (int64_t column = 0; column < all; column++)
        modules->module[column] = -1;
    for (int32_t vertex = 0; vertex < columns->count; vertex++) {
        int32_t column = columns->column[vertex], own = self.group_of[vertex];
        modules->module[column] = own;
        RT_EACH_LINK (link, &self.graph, vertex) {
            if (own >= 0 && self.group_of[link->to] == own)
                modules->connectivity[column] += link->weight;
        }
    }
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
