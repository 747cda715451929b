#include "numeric/graphs/communities.h"

#include "core/pool.h"

#define MOST_SWEEPS 20 /* at one level; later ones move next to nothing */

/* One level, whose vertices are the communities of the level below. */
typedef struct level {
    rt_graph graph;
    double *degree;     /* of a vertex, with the links inside it */
    int32_t *community; /* of a vertex */
    double *total;      /* of a community's degrees */
    double *pull;       /* of each community on the vertex in hand; otherwise 0 */
    double expected;    /* the resolution over the sum of all degrees */
} level;

static bool move_vertex(const level *self, int32_t vertex) {
    int32_t own = self->community[vertex], best = own;
    double share = self->expected * self->degree[vertex];
    RT_EACH_LINK (link, &self->graph, vertex) {
        self->pull[self->community[link->to]] += link->weight;
    }
    self->total[own] -= self->degree[vertex];
    double best_gain = self->pull[own] - share * self->total[own];
    RT_EACH_LINK (link, &self->graph, vertex) {
        int32_t other = self->community[link->to];
        double gain = self->pull[other] - share * self->total[other];
        if (self->pull[other] > 0 && gain > best_gain + 1e-12) {
            best = other;
            best_gain = gain;
        }
        self->pull[other] = 0;
    }
    self->total[best] += self->degree[vertex];
    self->community[vertex] = best;
    return best != own;
}

static retino_status settle(retino_context *context, const level *self) {
    for (int32_t vertex = 0; vertex < self->graph.vertices; vertex++) {
        self->community[vertex] = vertex;
        self->total[vertex] = self->degree[vertex];
    }
    bool has_moved = true;
    for (int sweep = 0; has_moved && sweep < MOST_SWEEPS; sweep++) {
        RT_CHECK(rt_poll(context));
        has_moved = false;
        for (int32_t vertex = 0; vertex < self->graph.vertices; vertex++)
            has_moved |= move_vertex(self, vertex);
    }
    return RETINO_OK;
}

/* Renumbers the communities from 0, and makes them the vertices. */
static retino_status contract(retino_context *context, rt_arena *arena, level *self) {
    rt_graph fine = self->graph;
    int32_t *number = RT_NEW(context, arena, int32_t, fine.vertices), count = 0;
    rt_edge *edges = RT_NEW(context, arena, rt_edge, fine.start[fine.vertices] / 2);
    RT_CHECK(arena->status);
    for (int32_t vertex = 0; vertex < fine.vertices; vertex++) {
        int32_t old = self->community[vertex];
        if (!number[old]) {
            self->degree[count] = self->total[old];
            number[old] = ++count;
        }
        self->community[vertex] = number[old] - 1;
    }
    int64_t edge_count = 0;
    for (int32_t vertex = 0; vertex < fine.vertices; vertex++) {
        RT_EACH_LINK (link, &fine, vertex) {
            if (self->community[vertex] < self->community[link->to])
                edges[edge_count++] =
                    (rt_edge){self->community[vertex], self->community[link->to], link->weight};
        }
    }
    return rt_graph_build(context, arena, count, edges, edge_count, RT_ADD_UP, &self->graph);
}

retino_status rt_find_communities(retino_context *context, const rt_graph *graph, double resolution,
                                  int32_t *community_of, int32_t *count) {
    retino_status status;
    rt_arena arena = {0};
    int32_t vertices = graph->vertices;
    level self = {*graph, RT_NEW(context, &arena, double, vertices),
                  RT_NEW(context, &arena, int32_t, vertices),
                  RT_NEW(context, &arena, double, vertices),
                  RT_NEW(context, &arena, double, vertices)};
    RT_TRY(arena.status);
    double all = 0;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        community_of[vertex] = vertex;
        RT_EACH_LINK (link, graph, vertex) {
            self.degree[vertex] += link->weight;
        }
        all += self.degree[vertex];
    }
    self.expected = all > 0 ? resolution / all : 0;
    do {
        *count = self.graph.vertices;
        RT_TRY(settle(context, &self));
        RT_TRY(contract(context, &arena, &self));
        for (int32_t vertex = 0; vertex < vertices; vertex++)
            community_of[vertex] = self.community[community_of[vertex]];
    } while (self.graph.vertices < *count);
cleanup:
    rt_arena_free(&arena);
    return status;
}
