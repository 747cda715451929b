#include "core/pool.h"
#include "manifold/space.h"

#include <string.h>

/* Up to here every two pieces get a bridge, as in scikit-learn. Beyond, each piece gets one. */
#define FEW_PIECES 64

typedef struct bridge_job {
    const rt_space *space;
    const rt_pieces *pieces;
    int32_t targets;  /* bridges per piece */
    rt_edge *bridges; /* per worker: pieces x targets */
} bridge_job;

static void keep_shorter(rt_edge *best, rt_edge edge) {
    if (edge.weight < best->weight ||
        (edge.weight == best->weight &&
         (edge.from < best->from || (edge.from == best->from && edge.to < best->to))))
        *best = edge;
}

/* Each piece looks only at larger ones, so the largest, often nearly all, costs nothing. */
static void look_across(void *argument, int64_t point, int worker) {
    const bridge_job *job = argument;
    const int32_t *piece_of = job->pieces->piece_of;
    int32_t piece = piece_of[point];
    rt_edge *best = job->bridges + ((int64_t)worker * job->pieces->count + piece) * job->targets;
    for (int32_t other = 0; piece > 0 && other < job->space->count; other++) {
        if (piece_of[other] >= piece)
            continue;
        float length = (float)job->space->distance(job->space, (int32_t)point, other);
        keep_shorter(best + (job->targets > 1 ? piece_of[other] : 0),
                     (rt_edge){(int32_t)point, other, length});
    }
}

static retino_status add_bridges(retino_context *context, rt_arena *arena, const rt_space *space,
                                 const rt_pieces *pieces, rt_edge **edges, int64_t *count) {
    bridge_job job = {space, pieces, pieces->count <= FEW_PIECES ? pieces->count : 1, NULL};
    int64_t slots = (int64_t)pieces->count * job.targets;
    job.bridges = RT_NEW_2D(context, arena, rt_edge, context->threads, slots);
    rt_edge *all = RT_NEW(context, arena, rt_edge, *count + slots);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < context->threads * slots; i++)
        job.bridges[i].weight = INFINITY;
    RT_CHECK(rt_parallel_stage(context, "bridging", space->count, look_across, &job));

    memcpy(all, *edges, sizeof *all * (size_t)*count);
    for (int64_t slot = 0; slot < slots; slot++) {
        for (int worker = 1; worker < context->threads; worker++)
            keep_shorter(&job.bridges[slot], job.bridges[worker * slots + slot]);
        if (job.bridges[slot].weight < INFINITY)
            all[(*count)++] = job.bridges[slot];
    }
    *edges = all;
    return RETINO_OK;
}

retino_status rt_neighbour_graph(retino_context *context, rt_arena *arena, const rt_space *space,
                                 int32_t k, rt_graph *graph) {
    retino_status status;
    rt_arena scratch = {0};
    int64_t count = (int64_t)space->count * k;
    rt_ranked *lists = RT_NEW(context, &scratch, rt_ranked, count);
    rt_edge *edges = RT_NEW(context, &scratch, rt_edge, count);
    RT_TRY(scratch.status);
    if (k > 0)
        RT_TRY(space->nearest(context, space, k, lists));
    for (int64_t i = 0; i < count; i++)
        edges[i] = (rt_edge){(int32_t)(i / k), lists[i].index, (float)lists[i].cost};

    rt_pieces pieces;
    RT_TRY(rt_graph_build(context, arena, space->count, edges, count, RT_KEEP_LEAST, graph));
    RT_TRY(rt_graph_pieces(context, &scratch, graph, &pieces));
    if (pieces.count > 1) {
        rt_note(context, RETINO_WARNING,
                "the neighbour graph falls into %d pieces, of %s %s, which were bridged at their "
                "closest points; distances between pieces mean little, and a larger --neighbors "
                "may join them",
                pieces.count, rt_describe_pieces(&pieces).text, space->noun);
        RT_TRY(add_bridges(context, &scratch, space, &pieces, &edges, &count));
        status = rt_graph_build(context, arena, space->count, edges, count, RT_KEEP_LEAST, graph);
    }
cleanup:
    rt_arena_free(&scratch);
    return status;
}
