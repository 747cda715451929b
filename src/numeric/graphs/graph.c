#include "numeric/graphs/graph.h"

#include "core/pool.h"
#include "numeric/ranking.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZES_SHOWN = 8,
    EDGES_PER_TASK = 65536,
    VERTICES_PER_TASK = 4096,
    SHORT_LIST = 64 /* of links, which insertion sorts faster than qsort() */
};

typedef struct graph_job {
    const rt_edge *edges;
    int64_t count;
    rt_repeat_rule rule;
    rt_graph *graph;
    /* Links arrive here in any order. Sorting by weight too makes the result independent of it. */
    rt_link *links;
    _Atomic int64_t *start; /* of each vertex's; its count, and then its end, until they are in */
} graph_job;

static void count_links(void *argument, int64_t task, int worker) {
    (void)worker;
    const graph_job *job = argument;
    const rt_edge *end = job->edges + RT_MIN((task + 1) * EDGES_PER_TASK, job->count);
    for (const rt_edge *edge = job->edges + task * EDGES_PER_TASK; edge < end; edge++) {
        job->start[edge->from]++;
        job->start[edge->to]++;
    }
}

static void enter_links(void *argument, int64_t task, int worker) {
    (void)worker;
    const graph_job *job = argument;
    const rt_edge *end = job->edges + RT_MIN((task + 1) * EDGES_PER_TASK, job->count);
    for (const rt_edge *edge = job->edges + task * EDGES_PER_TASK; edge < end; edge++) {
        job->links[--job->start[edge->from]] = (rt_link){edge->to, edge->weight};
        job->links[--job->start[edge->to]] = (rt_link){edge->from, edge->weight};
    }
}

static int compare_links(const void *left, const void *right) {
    const rt_link *a = left, *b = right;
    return a->to != b->to ? a->to - b->to : (a->weight > b->weight) - (a->weight < b->weight);
}

static void sort_links(rt_link *links, int64_t count) {
    if (count > SHORT_LIST)
        qsort(links, (size_t)count, sizeof *links, compare_links);
    for (int64_t i = 1; i < count; i++) {
        rt_link link = links[i];
        int64_t place = i;
        for (; place > 0 && compare_links(&link, &links[place - 1]) < 0; place--)
            links[place] = links[place - 1];
        links[place] = link;
    }
}

/* Leaves each vertex's count where the graph will have its end. */
static void merge_repeats(void *argument, int64_t task, int worker) {
    (void)worker;
    const graph_job *job = argument;
    int64_t end = RT_MIN((task + 1) * VERTICES_PER_TASK, job->graph->vertices);
    for (int64_t vertex = task * VERTICES_PER_TASK; vertex < end; vertex++) {
        rt_link *links = job->links + job->start[vertex];
        int64_t count = job->start[vertex + 1] - job->start[vertex], kept = 0;
        sort_links(links, count);
        for (int64_t i = 0; i < count; i++) {
            if (kept > 0 && links[kept - 1].to == links[i].to)
                links[kept - 1].weight +=
                    links[i].weight * (job->rule == RT_ADD_UP   ? 1
                                       : job->rule == RT_EITHER ? 1 - links[kept - 1].weight
                                                                : 0);
            else if (links[i].to != vertex)
                links[kept++] = links[i];
        }
        job->graph->start[vertex + 1] = kept;
    }
}

static void close_ranks(void *argument, int64_t task, int worker) {
    (void)worker;
    const graph_job *job = argument;
    const int64_t *start = job->graph->start;
    int64_t end = RT_MIN((task + 1) * VERTICES_PER_TASK, job->graph->vertices);
    for (int64_t vertex = task * VERTICES_PER_TASK; vertex < end; vertex++)
        memcpy(job->graph->links + start[vertex], job->links + job->start[vertex],
               sizeof(rt_link) * (size_t)(start[vertex + 1] - start[vertex]));
}

retino_status rt_graph_build(retino_context *context, rt_arena *arena, int32_t vertices,
                             const rt_edge *edges, int64_t count, rt_repeat_rule rule,
                             rt_graph *graph) {
    retino_status status;
    rt_arena scratch = {0};
    int64_t batches = rt_ceil_div(count, EDGES_PER_TASK),
            bands = rt_ceil_div(vertices, VERTICES_PER_TASK);
    *graph = (rt_graph){vertices, RT_NEW(context, arena, int64_t, (int64_t)vertices + 1)};
    graph_job job = {edges,
                     count,
                     rule,
                     graph,
                     RT_NEW_2D(context, &scratch, rt_link, count, 2),
                     RT_NEW(context, &scratch, _Atomic int64_t, (int64_t)vertices + 1)};
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    RT_TRY(rt_parallel(context, batches, count_links, &job));
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        job.start[vertex + 1] += job.start[vertex];
    RT_TRY(rt_parallel(context, batches, enter_links, &job));
    RT_TRY(rt_parallel(context, bands, merge_repeats, &job));
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        graph->start[vertex + 1] += graph->start[vertex];
    graph->links = RT_NEW(context, arena, rt_link, graph->start[vertices]);
    RT_TRY(arena->status);
    status = rt_parallel(context, bands, close_ranks, &job);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

static int compare_far_ends(const void *left, const void *right) {
    return ((const rt_link *)left)->to - ((const rt_link *)right)->to;
}

const rt_link *rt_find_link(const rt_graph *graph, int32_t from, int32_t to) {
    return bsearch(&(rt_link){to}, graph->links + graph->start[from],
                   (size_t)(graph->start[from + 1] - graph->start[from]), sizeof(rt_link),
                   compare_far_ends);
}

/* Gives `piece` to all that `root` reaches, and returns how many that is. */
static int32_t flood(const rt_graph *graph, int32_t root, int32_t piece, int32_t *piece_of,
                     int32_t *queue) {
    int32_t size = 0;
    queue[size++] = root;
    piece_of[root] = piece;
    for (int32_t head = 0; head < size; head++) {
        RT_EACH_LINK (link, graph, queue[head]) {
            if (piece_of[link->to] != piece) {
                piece_of[link->to] = piece;
                queue[size++] = link->to;
            }
        }
    }
    return size;
}

retino_status rt_graph_pieces(retino_context *context, rt_arena *arena, const rt_graph *graph,
                              rt_pieces *pieces) {
    int32_t vertices = graph->vertices;
    *pieces = (rt_pieces){0, RT_NEW(context, arena, int32_t, vertices),
                          RT_NEW(context, arena, int32_t, vertices)};
    int32_t *queue = RT_NEW(context, arena, int32_t, vertices);
    rt_ranked *roots = RT_NEW(context, arena, rt_ranked, vertices);
    RT_CHECK(arena->status);
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        if (pieces->piece_of[vertex] == 0)
            roots[pieces->count++] =
                (rt_ranked){-flood(graph, vertex, -1, pieces->piece_of, queue), vertex};
    rt_rank(roots, pieces->count);
    for (int32_t piece = 0; piece < pieces->count; piece++)
        pieces->size[piece] = flood(graph, roots[piece].index, piece, pieces->piece_of, queue);
    return RETINO_OK;
}

rt_sizes_text rt_describe_pieces(const rt_pieces *pieces) {
    rt_sizes_text out = {""};
    size_t used = 0;
    for (int32_t piece = 0; piece < RT_MIN(pieces->count, SIZES_SHOWN); piece++) {
        const char *joint = piece == pieces->count - 1 ? " and " : ", ";
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%d",
                                 piece ? joint : "", pieces->size[piece]);
    }
    if (pieces->count > SIZES_SHOWN)
        snprintf(out.text + used, sizeof out.text - used, " and %d more",
                 pieces->count - SIZES_SHOWN);
    return out;
}
