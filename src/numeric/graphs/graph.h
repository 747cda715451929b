/* Sparse undirected graphs with weighted edges. */
#ifndef RT_NUMERIC_GRAPHS_GRAPH_H
#define RT_NUMERIC_GRAPHS_GRAPH_H

#include "core/arena.h"
#include "kernels/kernels.h"

typedef struct rt_edge {
    int32_t from, to;
    float weight;
} rt_edge;

/* Vertex v's links run from start[v] to start[v + 1], in the order of their far ends. */
typedef struct rt_graph {
    int32_t vertices;
    int64_t *start;
    rt_link *links;
    double *precise; /* each link's weight before it was rounded; may be NULL */
} rt_graph;

typedef enum rt_repeat_rule {
    RT_KEEP_LEAST,
    RT_ADD_UP,
    RT_EITHER /* as the chance of one or the other */
} rt_repeat_rule;

/* Each edge is entered both ways. Loops are dropped. */
retino_status rt_graph_build(retino_context *context, rt_arena *arena, int32_t vertices,
                             const rt_edge *edges, int64_t count, rt_repeat_rule rule,
                             rt_graph *graph);

/* NOLINTBEGIN(bugprone-macro-parentheses): `link` is a name being declared */
#define RT_EACH_LINK(link, graph, vertex)                                                          \
    for (const rt_link *link = (graph)->links + (graph)->start[vertex],                            \
                       *link##_end = (graph)->links + (graph)->start[(vertex) + 1];                \
         (link) < link##_end; (link)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NULL when the two are not joined. */
const rt_link *rt_find_link(const rt_graph *graph, int32_t from, int32_t to);

/* 0 when the two are not joined. */
static inline float rt_graph_weight(const rt_graph *graph, int32_t from, int32_t to) {
    RT_EACH_LINK (link, graph, from) {
        if (link->to == to)
            return link->weight;
    }
    return 0;
}

/* Work on a large graph waits on memory, unless neighbours have near numbers. */
typedef struct rt_numbering {
    int32_t *number_of, *vertex_at;
} rt_numbering;

retino_status rt_number_by_locality(retino_context *context, rt_arena *arena, const rt_graph *graph,
                                    rt_numbering *numbering);

/* A copy under such numbers, whose links keep their old order. */
retino_status rt_renumber_graph(retino_context *context, rt_arena *arena, const rt_graph *graph,
                                rt_numbering *numbering, rt_graph *copy);

/* The connected pieces, numbered from the largest down. */
typedef struct rt_pieces {
    int32_t count;
    int32_t *piece_of;
    int32_t *size;
} rt_pieces;

retino_status rt_graph_pieces(retino_context *context, rt_arena *arena, const rt_graph *graph,
                              rt_pieces *pieces);

/* As in "500, 200, 3 and 12 more". */
typedef struct rt_sizes_text {
    char text[160];
} rt_sizes_text;
rt_sizes_text rt_describe_pieces(const rt_pieces *pieces);

#endif
