/* A short circuit carries far more shortest paths than its neighbours do (Choi and Choi, 2007).
 * The busiest edges are closed round by round, the round whose paths embed best is kept, and the
 * closed edges that its embedding shows to be short after all are opened again. */
#include "manifold/methods/short_circuits.h"

#include "manifold/geodesic.h"
#include "manifold/space.h"
#include "numeric/disjoint_sets.h"

#include <string.h>

#define ROUNDS 150
#define SOURCES 24
#define SHARE_PER_ROUND 0.0004 /* of the edges */
#define DETOUR 3.0     /* times an edge's length and the usual length, for a short circuit */
#define CLEAR_GAIN 0.9 /* of the residual variance */
#define NEVER INT32_MAX

typedef struct pruning {
    const rt_graph *graph;
    int dims;
    rt_edge *edges, *open;
    int64_t count;
    int32_t *closed_in; /* per edge: the first round without it, or NEVER */
    int64_t *edge_of;   /* per link of `graph` */
    double *traffic, *best_points;
    int32_t *parent_edge, *children, *queue;
    rt_disjoint_sets joined;
    double *load;
} pruning;

static retino_status prepare(retino_context *context, rt_arena *arena, pruning *self) {
    const rt_graph *graph = self->graph;
    int64_t edges = graph->start[graph->vertices] / 2, vertices = graph->vertices;
    self->edges = RT_NEW(context, arena, rt_edge, edges);
    self->open = RT_NEW(context, arena, rt_edge, edges);
    self->closed_in = RT_NEW(context, arena, int32_t, edges);
    self->edge_of = RT_NEW(context, arena, int64_t, 2 * edges);
    self->traffic = RT_NEW(context, arena, double, edges);
    self->best_points = RT_NEW_2D(context, arena, double, vertices, self->dims);
    self->parent_edge = RT_NEW(context, arena, int32_t, vertices);
    self->children = RT_NEW(context, arena, int32_t, vertices);
    self->queue = RT_NEW(context, arena, int32_t, vertices);

    self->load = RT_NEW(context, arena, double, vertices);
    RT_CHECK(rt_new_disjoint_sets(context, arena, graph->vertices, &self->joined));
    /* Links are sorted, so each vertex meets its lower neighbours in the order that it lists them.
     */
    int32_t *met = self->children;
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        RT_EACH_LINK (link, graph, vertex) {
            if (link->to < vertex)
                continue;
            self->edge_of[link - graph->links] = self->count;
            self->edge_of[graph->start[link->to] + met[link->to]++] = self->count;
            self->closed_in[self->count] = NEVER;
            self->edges[self->count++] = (rt_edge){vertex, link->to, link->weight};
        }
    }
    return RETINO_OK;
}

/* The edges open in a round, and as few closed ones as keep the graph in one piece. */
static retino_status open_graph(retino_context *context, rt_arena *arena, pruning *self,
                                int32_t round, rt_graph *graph) {
    int64_t count = 0;
    rt_separate_sets(&self->joined);
    for (int wants_closed = 0; wants_closed < 2; wants_closed++) {
        for (int64_t i = 0; i < self->count; i++) {
            if ((self->closed_in[i] <= round) != wants_closed)
                continue;
            bool joins = rt_join_sets(&self->joined, self->edges[i].from, self->edges[i].to, false,
                                      INT32_MAX);
            if (!wants_closed || joins)
                self->open[count++] = self->edges[i];
        }
    }
    return rt_graph_build(context, arena, self->graph->vertices, self->open, count, RT_KEEP_LEAST,
                          graph);
}

static int32_t other_end(const pruning *self, int32_t edge, int32_t vertex) {
    return self->edges[edge].from + self->edges[edge].to - vertex;
}

/* Adds to each edge of one source's tree of shortest paths the vertices that lie beyond it. */
static void add_traffic(pruning *self, const float *lengths) {
    int32_t vertices = self->graph->vertices, count = 0;
    memset(self->children, 0, sizeof(int32_t) * (size_t)vertices);
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        self->parent_edge[vertex] = -1;
        self->load[vertex] = 1;
        RT_EACH_LINK (link, self->graph, vertex) {
            float arrival = lengths[link->to] + link->weight;
            if (arrival == lengths[vertex] && lengths[link->to] < arrival) {
                self->parent_edge[vertex] = (int32_t)self->edge_of[link - self->graph->links];
                self->children[link->to]++;
                break;
            }
        }
    }
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        if (self->children[vertex] == 0)
            self->queue[count++] = vertex;
    for (int32_t head = 0; head < count; head++) {
        int32_t vertex = self->queue[head], edge = self->parent_edge[vertex];
        if (edge < 0)
            continue;
        int32_t parent = other_end(self, edge, vertex);
        /* The smaller side, or every edge beside a source would look busy. */
        self->traffic[edge] += fmin(self->load[vertex], vertices - self->load[vertex]);
        self->load[parent] += self->load[vertex];
        if (--self->children[parent] == 0)
            self->queue[count++] = parent;
    }
}

static retino_status play_round(retino_context *context, pruning *self, int32_t round,
                                uint64_t seed, double *best, int32_t *best_round) {
    retino_status status;
    rt_arena arena = {0};
    rt_graph graph;
    rt_geodesic_embedding trial;
    int64_t batch = 1 + (int64_t)(SHARE_PER_ROUND * (double)self->count);
    rt_ranked *busiest = RT_NEW(context, &arena, rt_ranked, batch);
    RT_TRY(open_graph(context, &arena, self, round, &graph));
    RT_TRY(
        rt_isomap(context, &arena, &arena, &graph, self->dims, SOURCES + self->dims, seed, &trial));
    if (trial.residual_variance < CLEAR_GAIN * *best) {
        *best = trial.residual_variance;
        *best_round = round;
        memcpy(self->best_points, trial.embedding.points,
               sizeof(double) * graph.vertices * self->dims);
    }
    memset(self->traffic, 0, sizeof(double) * (size_t)self->count);
    for (int64_t source = 0; source < trial.embedding.anchors; source++)
        add_traffic(self, trial.lengths.floats + source * graph.vertices);
    rt_shortlist_clear(busiest, batch);
    for (int32_t i = 0; i < self->count; i++)
        if (self->closed_in[i] == NEVER)
            rt_shortlist_offer(busiest, batch,
                               (rt_ranked){-self->traffic[i] * self->edges[i].weight, i});
    for (int64_t i = 0; i < batch && busiest[i].cost < 0; i++)
        self->closed_in[busiest[i].index] = round + 1;
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_prune_short_circuits(retino_context *context, rt_arena *arena, int dims,
                                      uint64_t seed, rt_graph *graph, int64_t *removed) {
    retino_status status;
    rt_arena scratch = {0};
    const rt_graph whole = *graph;
    pruning self = {.graph = &whole, .dims = dims};
    RT_TRY(prepare(context, &scratch, &self));
    double best = INFINITY, usual = 0;
    int32_t best_round = 0;
    for (int32_t round = 0; round < ROUNDS; round++)
        RT_TRY(play_round(context, &self, round, seed, &best, &best_round));

    for (int64_t i = 0; i < self.count; i++)
        usual += self.edges[i].weight / (double)self.count;
    for (int64_t i = 0; i < self.count; i++) {
        double gap =
            sqrt(rt_squared_gap(self.best_points + (int64_t)self.edges[i].from * dims,
                                self.best_points + (int64_t)self.edges[i].to * dims, dims));
        if (gap <= DETOUR * (self.edges[i].weight + usual))
            self.closed_in[i] = NEVER;
    }
    RT_TRY(open_graph(context, arena, &self, best_round, graph));
    *removed = self.count - graph->start[graph->vertices] / 2;
cleanup:
    rt_arena_free(&scratch);
    return status;
}
