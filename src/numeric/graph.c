#include "numeric/graph.h"

#include "numeric/ranking.h"

#include <stdio.h>
#include <string.h>

#define SIZES_SHOWN 8

static void merge_repeats(rt_graph *graph, rt_repeat_rule rule) {
    int64_t kept = 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        int64_t first = graph->start[vertex];
        graph->start[vertex] = kept;
        for (int64_t i = first; i < graph->start[vertex + 1]; i++) {
            rt_link link = graph->links[i];
            if (kept > graph->start[vertex] && graph->links[kept - 1].to == link.to) {
                float *weight = &graph->links[kept - 1].weight;
                *weight = rule == RT_ADD_UP ? *weight + link.weight : RT_MIN(*weight, link.weight);
            } else if (link.to != vertex) {
                graph->links[kept++] = link;
            }
        }
    }
    graph->start[graph->vertices] = kept;
}

retino_status rt_graph_build(retino_context *context, rt_arena *arena, int32_t vertices,
                             const rt_edge *edges, int64_t count, rt_repeat_rule rule,
                             rt_graph *graph) {
    retino_status status;
    rt_arena scratch = {0};
    *graph = (rt_graph){vertices, RT_NEW(context, arena, int64_t, (int64_t)vertices + 1),
                        RT_NEW_2D(context, arena, rt_link, count, 2)};
    rt_link *unsorted = RT_NEW_2D(context, &scratch, rt_link, count, 2);
    int64_t *next = RT_NEW(context, &scratch, int64_t, vertices), *start = graph->start;
    RT_TRY(arena->status);
    RT_TRY(scratch.status);

    for (int64_t i = 0; i < count; i++) {
        start[edges[i].from + 1]++;
        start[edges[i].to + 1]++;
    }
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        start[vertex + 1] += start[vertex];
    memcpy(next, start, (size_t)vertices * sizeof *next);
    for (int64_t i = 0; i < count; i++) {
        unsorted[next[edges[i].from]++] = (rt_link){edges[i].to, edges[i].weight};
        unsorted[next[edges[i].to]++] = (rt_link){edges[i].from, edges[i].weight};
    }
    /* Transposing a symmetric matrix changes nothing but sorts its rows. */
    memcpy(next, start, (size_t)vertices * sizeof *next);
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        for (int64_t i = start[vertex]; i < start[vertex + 1]; i++)
            graph->links[next[unsorted[i].to]++] = (rt_link){vertex, unsorted[i].weight};
    merge_repeats(graph, rule);
cleanup:
    rt_arena_free(&scratch);
    return status;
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
