#include "core/pool.h"
#include "numeric/graphs/paths.h"

#include <math.h>
#include <string.h>

#define LARGE_GRAPH 30000
#define PATCH 256

/* The bits of a non-negative float sort as it does, so a heap entry is one integer: the length
 * above the vertex. */
typedef struct heap {
    uint64_t *entries; /* from 1, with room for a guard after the last */
    int32_t *slot_of;
    int32_t count;
} heap;

typedef struct path_job {
    const rt_graph *graph;
    const int32_t *sources;
    float *lengths;
    uint64_t *entries;
    int32_t *slots;

    /* Set when `graph` is a renumbered copy: each vertex's new number, and lengths per worker. */
    int32_t *number_of;
    float *renumbered;
} path_job;

static void sift_up(heap *queue, int32_t slot, uint64_t entry) {
    for (; slot > 1 && queue->entries[slot / 2] > entry; slot /= 2) {
        queue->entries[slot] = queue->entries[slot / 2];
        queue->slot_of[(uint32_t)queue->entries[slot]] = slot;
    }
    queue->entries[slot] = entry;
    queue->slot_of[(uint32_t)entry] = slot;
}

static int32_t pop(heap *queue) {
    uint64_t *entries = queue->entries, top = entries[1], last = entries[queue->count];
    entries[queue->count--] = UINT64_MAX;
    int32_t slot = 1;
    for (int32_t child; (child = 2 * slot) <= queue->count; slot = child) {
        child += entries[child + 1] < entries[child];
        entries[slot] = entries[child];
        queue->slot_of[(uint32_t)entries[slot]] = slot;
    }
    if (queue->count > 0)
        sift_up(queue, slot, last);
    return (int32_t)(uint32_t)top;
}

/* `order` may be NULL. */
static int32_t search(const rt_graph *graph, int32_t source, heap queue, float *lengths,
                      int32_t *order) {
    int32_t reached = 0;
    for (int64_t vertex = 0; vertex < graph->vertices; vertex++)
        lengths[vertex] = INFINITY;
    lengths[source] = 0;
    queue.entries[queue.count = 1] = (uint32_t)source;
    for (; queue.count > 0; reached++) {
        int32_t vertex = pop(&queue);
        if (order)
            order[reached] = vertex;
        RT_EACH_LINK (link, graph, vertex) {
            float length = lengths[vertex] + link->weight;
            if (length >= lengths[link->to])
                continue;
            uint32_t bits;
            memcpy(&bits, &length, sizeof bits);
            __builtin_prefetch(graph->links + graph->start[link->to]);
            sift_up(&queue, isinf(lengths[link->to]) ? ++queue.count : queue.slot_of[link->to],
                    (uint64_t)bits << 32 | (uint32_t)link->to);
            lengths[link->to] = length;
        }
    }
    return reached;
}

int32_t rt_order_by_paths(const rt_graph *graph, int32_t source, uint64_t *scratch,
                          int32_t *order) {
    int32_t *slots = (int32_t *)(scratch + graph->vertices + 2);
    return search(graph, source, (heap){scratch, slots}, (float *)(slots + graph->vertices), order);
}

static void search_from(void *argument, int64_t index, int worker) {
    const path_job *job = argument;
    int64_t vertices = job->graph->vertices;
    heap queue = {job->entries + worker * (vertices + 2), job->slots + worker * vertices};
    float *wanted = job->lengths + index * vertices;
    float *lengths = job->number_of ? job->renumbered + worker * vertices : wanted;
    int32_t source = job->sources ? job->sources[index] : (int32_t)index;
    search(job->graph, job->number_of ? job->number_of[source] : source, queue, lengths, NULL);
    for (int64_t vertex = 0; job->number_of && vertex < vertices; vertex++)
        wanted[vertex] = lengths[job->number_of[vertex]];
}

/* Numbers a patch of vertices near `root`. */
static void number_patch(const rt_graph *graph, int32_t root, int32_t *number_of,
                         int32_t *vertex_at, int32_t *count) {
    int32_t first = *count;
    vertex_at[number_of[root] = (*count)++] = root;
    for (int32_t head = first; head < *count && *count < first + PATCH; head++) {
        RT_EACH_LINK (link, graph, vertex_at[head]) {
            if (number_of[link->to] < 0)
                vertex_at[number_of[link->to] = (*count)++] = link->to;
        }
    }
}

/* On a large graph a search waits on memory, unless neighbours have near numbers. */
static retino_status renumber(retino_context *context, rt_arena *arena, path_job *job,
                              rt_graph *copy) {
    const rt_graph *graph = job->graph;
    int32_t vertices = graph->vertices, count = 0,
            *vertex_at = RT_NEW(context, arena, int32_t, vertices);
    *copy = (rt_graph){vertices, RT_NEW(context, arena, int64_t, vertices + 1),
                       RT_NEW(context, arena, rt_link, graph->start[vertices])};
    job->number_of = RT_NEW(context, arena, int32_t, vertices);
    job->renumbered = RT_NEW_2D(context, arena, float, context->threads, vertices);
    RT_CHECK(arena->status);
    memset(job->number_of, -1, sizeof(int32_t) * (size_t)vertices);
    for (int32_t root = 0; root < vertices; root++)
        if (job->number_of[root] < 0)
            number_patch(graph, root, job->number_of, vertex_at, &count);
    for (int64_t number = 0, next = 0; number < vertices; copy->start[++number] = next) {
        RT_EACH_LINK (link, graph, vertex_at[number]) {
            copy->links[next++] = (rt_link){job->number_of[link->to], link->weight};
        }
    }
    job->graph = copy;
    return RETINO_OK;
}

retino_status rt_paths_from(retino_context *context, const rt_graph *graph, const int32_t *sources,
                            int32_t count, float *lengths) {
    rt_arena arena = {0};
    path_job job = {.graph = graph, .sources = sources};
    job.lengths = lengths;
    job.entries = RT_NEW_2D(context, &arena, uint64_t, context->threads, graph->vertices + 2);
    job.slots = RT_NEW_2D(context, &arena, int32_t, context->threads, graph->vertices);
    rt_graph copy;
    retino_status status =
        graph->vertices >= LARGE_GRAPH ? renumber(context, &arena, &job, &copy) : arena.status;
    if (status == RETINO_OK)
        status = rt_parallel_stage(context, "shortest paths", count, search_from, &job);
    rt_arena_free(&arena);
    return status;
}
