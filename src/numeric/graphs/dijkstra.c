#include "numeric/graphs/dijkstra.h"

#include <math.h>
#include <string.h>

/* The bits of a non-negative float sort as it does, so a heap entry is one integer: the length
 * above the vertex. */
typedef struct heap {
    uint64_t *entries; /* from 1, with room for a guard after the last */
    int32_t *slot_of;
    int32_t count;
} heap;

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

int32_t rt_dijkstra(const rt_graph *graph, int32_t source, uint64_t *scratch, float *lengths,
                    int32_t *order) {
    heap queue = {scratch, (int32_t *)(scratch + graph->vertices + 2)};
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
