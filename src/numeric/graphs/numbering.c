#include "numeric/graphs/graph.h"

#include <string.h>

#define PATCH 256

/* Numbers a patch of free vertices near `root`. */
static void number_patch(const rt_graph *graph, int32_t root, const rt_numbering *self,
                         int32_t *count) {
    int32_t first = *count;
    self->vertex_at[self->number_of[root] = (*count)++] = root;
    for (int32_t head = first; head < *count && *count < first + PATCH; head++) {
        RT_EACH_LINK (link, graph, self->vertex_at[head]) {
            if (self->number_of[link->to] < 0)
                self->vertex_at[self->number_of[link->to] = (*count)++] = link->to;
        }
    }
}

/* The next patch starts beside the latest vertex that has a free neighbour, so what one patch left
 * out lies close to it. */
retino_status rt_number_by_locality(retino_context *context, rt_arena *arena, const rt_graph *graph,
                                    rt_numbering *numbering) {
    int32_t vertices = graph->vertices, count = 0;
    *numbering = (rt_numbering){RT_NEW(context, arena, int32_t, vertices),
                                RT_NEW(context, arena, int32_t, vertices)};
    int32_t *stack = RT_NEW(context, arena, int32_t, vertices), height = 0;
    RT_CHECK(arena->status);
    memset(numbering->number_of, -1, sizeof(int32_t) * (size_t)vertices);
    for (int32_t next = 0; count < vertices;) {
        int32_t root = height > 0 ? -1 : next++, first = count;
        if (height > 0) {
            RT_EACH_LINK (link, graph, stack[height - 1]) {
                root = numbering->number_of[link->to] < 0 ? link->to : root;
            }
            height -= root < 0;
        }
        if (root >= 0 && numbering->number_of[root] < 0)
            number_patch(graph, root, numbering, &count);
        for (int32_t i = count - 1; i >= first; i--)
            stack[height++] = numbering->vertex_at[i];
    }
    return RETINO_OK;
}

retino_status rt_renumber_graph(retino_context *context, rt_arena *arena, const rt_graph *graph,
                                rt_numbering *numbering, rt_graph *copy) {
    int64_t vertices = graph->vertices, links = graph->start[vertices];
    *copy = (rt_graph){graph->vertices, RT_NEW(context, arena, int64_t, vertices + 1),
                       RT_NEW(context, arena, rt_link, links),
                       graph->precise ? RT_NEW(context, arena, double, links) : NULL};
    RT_CHECK(rt_number_by_locality(context, arena, graph, numbering));
    for (int64_t number = 0, next = 0; number < vertices; copy->start[++number] = next) {
        RT_EACH_LINK (link, graph, numbering->vertex_at[number]) {
            if (graph->precise)
                copy->precise[next] = graph->precise[link - graph->links];
            copy->links[next++] = (rt_link){numbering->number_of[link->to], link->weight};
        }
    }
    return RETINO_OK;
}
