/* All shortest paths by Gaussian elimination in (min, +) arithmetic (Carré, 1971).
 *
 * Eliminating a vertex joins its later neighbours by shortcuts. Every shortest path then climbs the
 * order and descends it, so one sweep up and one down serve a whole block of sources with vector
 * minima. The cost is (links after fill) x vertices, against Dijkstra's heap work per source. */
#include "core/pool.h"
#include "kernels/kernels.h"
#include "numeric/paths.h"

#include <amd.h>
#include <math.h>
#include <string.h>

/* Measured costs in nanoseconds, of which only the ratios matter. */
#define SHORTCUT_COST 0.25
#define SWEEP_COST 0.05
#define DIJKSTRA_VERTEX_COST 40.0
#define DIJKSTRA_LINK_COST 2.5

/* Vertices are renumbered by the order of their elimination. */
typedef struct elimination {
    const rt_graph *graph;
    int32_t *vertex_at, *rank_of, *parent;
    rt_graph upward; /* each vertex's links to later ones, shortcuts included */
    float *lengths;
    const rt_kernels *kernels;
    float *lanes; /* per worker: vertices x RT_PATH_LANES */
} elimination;

static retino_status choose_order(retino_context *context, rt_arena *arena, elimination *self) {
    const rt_graph *graph = self->graph;
    int32_t vertices = graph->vertices;
    int *start = RT_NEW(context, arena, int, vertices + 1);
    int *to = RT_NEW(context, arena, int, graph->start[vertices]);
    self->vertex_at = RT_NEW(context, arena, int32_t, vertices);
    self->rank_of = RT_NEW(context, arena, int32_t, vertices);
    RT_CHECK(arena->status);
    for (int32_t vertex = 0; vertex <= vertices; vertex++)
        start[vertex] = (int)graph->start[vertex];
    for (int64_t i = 0; i < graph->start[vertices]; i++)
        to[i] = graph->links[i].to;
    if (amd_order(vertices, start, to, self->vertex_at, NULL, NULL) < AMD_OK)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory while ordering the graph");
    for (int32_t rank = 0; rank < vertices; rank++)
        self->rank_of[self->vertex_at[rank]] = rank;
    return RETINO_OK;
}

/* A vertex is linked from everything on the tree paths up from its earlier neighbours (Liu, 1986).
 * Advances next[v] once per link of v, and writes the links when there is room for them. */
static void trace_fill(elimination *self, int64_t *next, int32_t *visited_by) {
    for (int32_t late = 0; late < self->graph->vertices; late++) {
        self->parent[late] = -1;
        visited_by[late] = late;
        RT_EACH_LINK (link, self->graph, self->vertex_at[late]) {
            int32_t first = self->rank_of[link->to];
            for (int32_t at = first; at < late && visited_by[at] != late; at = self->parent[at]) {
                if (self->parent[at] < 0)
                    self->parent[at] = late;
                visited_by[at] = late;
                if (self->upward.links)
                    self->upward.links[next[at]] = (rt_link){late, INFINITY};
                next[at]++;
            }
            if (first < late && self->upward.links)
                self->upward.links[next[first] - 1].weight = link->weight;
        }
    }
}

static bool elimination_pays(const rt_graph *graph, const int64_t *link_counts) {
    double vertices = graph->vertices, cost = 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        double links = (double)link_counts[vertex];
        cost += links * (links * SHORTCUT_COST + vertices * SWEEP_COST);
    }
    return cost < vertices * (vertices * DIJKSTRA_VERTEX_COST +
                              (double)graph->start[graph->vertices] * DIJKSTRA_LINK_COST);
}

/* The result's own memory serves as a dense matrix here: [a][b] for a < b. */
static retino_status add_shortcuts(retino_context *context, elimination *self, float *line) {
    const rt_graph *upward = &self->upward;
    int64_t vertices = upward->vertices;
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        RT_EACH_LINK (link, upward, vertex) {
            self->lengths[vertex * vertices + link->to] = link->weight;
        }
    }
    for (int64_t vertex = 0; vertex < vertices; vertex++) {
        RT_CHECK(rt_progress(context, "shortest paths", -1));
        rt_link *links = upward->links + upward->start[vertex];
        int64_t count = upward->start[vertex + 1] - upward->start[vertex];
        if (count == 0)
            continue;
        /* Where links crowd a range, a dense pass over it beats picking them out. */
        int64_t first = links[0].to, end = links[count - 1].to + 1;
        bool crowded = end - first < 4 * count;
        for (int64_t other = first; crowded && other < end; other++)
            line[other] = INFINITY;
        for (int64_t i = 0; i < count; i++)
            line[links[i].to] = links[i].weight = self->lengths[vertex * vertices + links[i].to];
        for (int64_t i = 0; i < count; i++) {
            float *row = self->lengths + links[i].to * vertices, weight = links[i].weight;
            for (int64_t other = links[i].to + 1; crowded && other < end; other++)
                row[other] = RT_MIN(row[other], weight + line[other]);
            for (int64_t j = i + 1; !crowded && j < count; j++)
                row[links[j].to] = RT_MIN(row[links[j].to], weight + links[j].weight);
        }
    }
    return RETINO_OK;
}

static void sweep_block(void *argument, int64_t block, int worker) {
    const elimination *self = argument;
    const rt_graph *upward = &self->upward;
    int64_t vertices = upward->vertices, first = block * RT_PATH_LANES;
    int64_t width = RT_MIN(RT_PATH_LANES, vertices - first);
    float *lanes = self->lanes + worker * vertices * RT_PATH_LANES;
    for (int64_t i = 0; i < vertices * RT_PATH_LANES; i++)
        lanes[i] = INFINITY;
    for (int64_t lane = 0; lane < width; lane++)
        lanes[(first + lane) * RT_PATH_LANES + lane] = 0;

    for (int64_t vertex = first; vertex < vertices; vertex++) {
        const float *from = lanes + vertex * RT_PATH_LANES;
        int reached = 0;
        for (int lane = 0; lane < RT_PATH_LANES; lane++)
            reached |= from[lane] < INFINITY;
        if (!reached)
            continue;
        RT_EACH_LINK (link, upward, vertex) {
            rt_link back = {(int32_t)vertex, link->weight};
            self->kernels->relax(lanes, &back, 1, lanes + (int64_t)link->to * RT_PATH_LANES);
        }
    }
    for (int64_t vertex = vertices - 1; vertex >= 0; vertex--)
        self->kernels->relax(lanes, upward->links + upward->start[vertex],
                             upward->start[vertex + 1] - upward->start[vertex],
                             lanes + vertex * RT_PATH_LANES);

    enum {
        STRIP = 64
    };
    for (int64_t left = 0; left < vertices; left += STRIP) {
        for (int64_t lane = 0; lane < width; lane++) {
            float *row = self->lengths + self->vertex_at[first + lane] * vertices;
            for (int64_t vertex = left; vertex < RT_MIN(left + STRIP, vertices); vertex++)
                row[vertex] = lanes[(int64_t)self->rank_of[vertex] * RT_PATH_LANES + lane];
        }
    }
}

retino_status rt_all_paths(retino_context *context, const rt_graph *graph, float *lengths) {
    int32_t vertices = graph->vertices;
    if (graph->start[vertices] > INT32_MAX / 4)
        return rt_paths_from(context, graph, NULL, vertices, lengths);
    retino_status status;
    rt_arena arena = {0};
    elimination self = {.graph = graph, .parent = RT_NEW(context, &arena, int32_t, vertices)};
    self.lengths = lengths;
    int64_t *next = RT_NEW(context, &arena, int64_t, vertices);
    int64_t *start = RT_NEW(context, &arena, int64_t, vertices + 1);
    int32_t *visited_by = RT_NEW(context, &arena, int32_t, vertices);
    RT_TRY(choose_order(context, &arena, &self));
    trace_fill(&self, next, visited_by);
    if (!elimination_pays(graph, next)) {
        status = rt_paths_from(context, graph, NULL, vertices, lengths);
        goto cleanup;
    }

    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        start[vertex + 1] = start[vertex] + next[vertex];
        next[vertex] = start[vertex];
    }
    self.upward = (rt_graph){vertices, start, RT_NEW(context, &arena, rt_link, start[vertices])};
    self.lanes =
        RT_NEW_2D(context, &arena, float, context->threads, (int64_t)vertices *RT_PATH_LANES);
    RT_TRY(arena.status);
    RT_TRY(rt_choose_kernels(context, &self.kernels));
    trace_fill(&self, next, visited_by);
    RT_TRY(add_shortcuts(context, &self, self.lanes));
    status = rt_parallel_stage(context, "shortest paths", rt_ceil_div(vertices, RT_PATH_LANES),
                               sweep_block, &self);
cleanup:
    rt_arena_free(&arena);
    return status;
}
