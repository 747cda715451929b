#include "manifold/neighbour_graph.h"

#include "core/pool.h"
#include "core/random.h"
#include "manifold/points.h"

#include <stdio.h>
#include <string.h>

#define FIRST_LIST_LENGTH 24
#define TIES_CHECKED 256

/* Up to here every two pieces get a bridge, as in scikit-learn. Beyond, each piece gets one. */
#define FEW_PIECES 64

#define BRIDGED_SAMPLE 8000 /* of many points, among which bridges are first sought */

typedef struct bridge_job {
    const rt_space *space;
    const rt_pieces *pieces;
    int32_t targets;          /* bridges per piece */
    rt_edge *bridges;         /* per worker: pieces x targets */
    int32_t *ends, end_count; /* the points that are tried */
} bridge_job;

static void keep_shorter(rt_edge *best, rt_edge edge) {
    if (edge.weight < best->weight ||
        (edge.weight == best->weight &&
         (edge.from < best->from || (edge.from == best->from && edge.to < best->to))))
        *best = edge;
}

/* Each piece looks only at larger ones, so the largest, often nearly all, costs nothing. */
static void look_across(void *argument, int64_t index, int worker) {
    const bridge_job *job = argument;
    const int32_t *piece_of = job->pieces->piece_of;
    int32_t point = job->ends[index], piece = piece_of[point];
    rt_edge *best = job->bridges + ((int64_t)worker * job->pieces->count + piece) * job->targets;
    for (int32_t i = 0; piece > 0 && i < job->end_count; i++) {
        int32_t other = job->ends[i];
        if (piece_of[other] >= piece)
            continue;
        float length = (float)job->space->distance(job->space, point, other);
        keep_shorter(best + (job->targets > 1 ? piece_of[other] : 0),
                     (rt_edge){point, other, length});
    }
}

/* A sample has at least the first point of each piece. */
static retino_status choose_ends(retino_context *context, rt_arena *arena, bool samples,
                                 bridge_job *job) {
    int32_t count = job->space->count;
    bool *is_seen = RT_NEW(context, arena, bool, job->pieces->count);
    job->ends = RT_NEW(context, arena, int32_t, count);
    RT_CHECK(arena->status);
    for (int32_t point = 0; point < count; point++) {
        bool *is_piece_seen = is_seen + job->pieces->piece_of[point];
        if (!samples || !*is_piece_seen ||
            rt_hash(0, (uint64_t)point) % (uint64_t)count < BRIDGED_SAMPLE)
            job->ends[job->end_count++] = point;
        *is_piece_seen = true;
    }
    return RETINO_OK;
}

/* Each end of a bridge walks through its own piece, for as long as that brings it closer. */
static rt_edge shorten(const rt_space *space, const rt_graph *graph, rt_edge bridge) {
    for (rt_edge before = {.weight = INFINITY}; bridge.weight < before.weight;) {
        before = bridge;
        RT_EACH_LINK (link, graph, before.from) {
            keep_shorter(&bridge, (rt_edge){link->to, before.to,
                                            (float)space->distance(space, link->to, before.to)});
        }
        RT_EACH_LINK (link, graph, before.to) {
            keep_shorter(&bridge, (rt_edge){before.from, link->to,
                                            (float)space->distance(space, before.from, link->to)});
        }
    }
    return bridge;
}

static retino_status add_bridges(retino_context *context, rt_arena *arena, const rt_space *space,
                                 const rt_neighbourhood *near, bool samples, rt_edge **edges,
                                 int64_t *count) {
    const rt_pieces *pieces = &near->pieces;
    bridge_job job = {space, pieces, pieces->count <= FEW_PIECES ? pieces->count : 1};
    int64_t slots = (int64_t)pieces->count * job.targets;
    job.bridges = RT_NEW_2D(context, arena, rt_edge, context->threads, slots);
    rt_edge *all = RT_NEW(context, arena, rt_edge, *count + slots);
    RT_CHECK(choose_ends(context, arena, samples, &job));
    for (int64_t i = 0; i < context->threads * slots; i++)
        job.bridges[i].weight = INFINITY;
    RT_CHECK(rt_parallel_stage(context, "bridging", job.end_count, look_across, &job));

    memcpy(all, *edges, sizeof *all * (size_t)*count);
    for (int64_t slot = 0; slot < slots; slot++) {
        for (int worker = 1; worker < context->threads; worker++)
            keep_shorter(&job.bridges[slot], job.bridges[worker * slots + slot]);
        if (job.bridges[slot].weight < INFINITY)
            all[(*count)++] =
                samples ? shorten(space, &near->graph, job.bridges[slot]) : job.bridges[slot];
    }
    *edges = all;
    return RETINO_OK;
}

retino_status rt_list_nearest(retino_context *context, rt_arena *arena, const rt_space *space,
                              int64_t k, rt_neighbourhood *found) {
    found->k = (int32_t)RT_MIN(k, space->count - 1);
    RT_CHECK(rt_require_memory(context, 64.0 * space->count * found->k, "the neighbour graph",
                               "give fewer --neighbors or a smaller --radius"));
    found->lists = RT_NEW_2D(context, arena, rt_ranked, space->count, found->k);
    RT_CHECK(arena->status);
    return found->k > 0 ? space->nearest(context, space, found->k, found->lists) : RETINO_OK;
}

/* Lists more and more of the nearest, until each list reaches past the radius. */
static retino_status list_within(retino_context *context, rt_arena *arena, const rt_space *space,
                                 double radius, rt_neighbourhood *found) {
    for (int64_t k = FIRST_LIST_LENGTH;; k *= 3) {
        rt_arena_free(arena);
        RT_CHECK(rt_list_nearest(context, arena, space, k, found));
        bool is_enough = true;
        for (int64_t point = 1; found->k == k && point <= space->count; point++) {
            double last = found->lists[point * k - 1].cost;
            is_enough = is_enough && (last > radius || isinf(last));
        }
        if (is_enough)
            return RETINO_OK;
    }
}

typedef struct pieces_text {
    char text[RT_MESSAGE_SIZE / 2];
    const char *option; /* that may join them */
} pieces_text;

static pieces_text describe_pieces(const rt_space *space, const retino_embed_options *options,
                                   const rt_pieces *pieces) {
    pieces_text out = {.option = options->radius > 0 ? "radius" : "neighbors"};
    snprintf(out.text, sizeof out.text, "the neighbour graph falls into %d pieces, of %s %s",
             pieces->count, rt_describe_pieces(pieces).text, space->noun);
    return out;
}

void rt_note_neighbourhood(retino_context *context, const rt_space *space,
                           const retino_embed_options *options, const rt_neighbourhood *found) {
    if (!(options->radius > 0) && found->k < options->neighbors)
        rt_note(context, RETINO_NOTE, "among %d %s, each has %d neighbour%s, not %" PRId64,
                space->count, space->noun, found->k, rt_plural(found->k), options->neighbors);
    pieces_text pieces = describe_pieces(space, options, &found->pieces);
    if (found->pieces.count > 1)
        rt_note(
            context, RETINO_WARNING,
            "%s, which were bridged at their closest points; distances between pieces mean little, "
            "and a larger --%s may lower the number of connected components",
            pieces.text, pieces.option);
}

/* Whether a point's last neighbour is as far as most points and no point is farther, as when two
 * samples share no species. Such a neighbour is arbitrary. */
static bool reaches_ceiling(const rt_space *space, const rt_neighbourhood *found, int32_t point) {
    double last = found->lists[((int64_t)point + 1) * found->k - 1].cost;
    int64_t checked = RT_MIN(space->count, TIES_CHECKED), ties = 0;
    for (int64_t i = 0; i < checked; i++) {
        double distance = space->distance(space, point, (int32_t)(i * space->count / checked));
        if (!(distance <= last))
            return false;
        ties += distance == last;
    }
    return 2 * ties > checked && space->count > 2 * found->k;
}

/* Of arbitrary neighbours a point keeps one at most, so that no path goes through it. */
static retino_status list_edges(retino_context *context, rt_arena *arena, const rt_space *space,
                                double radius, rt_neighbourhood *found, rt_edge *edges,
                                int64_t *count) {
    bool *is_capped = RT_NEW(context, arena, bool, space->count);
    RT_CHECK(arena->status);
    for (int32_t point = 0; !(radius > 0) && found->k > 0 && point < space->count; point++) {
        const rt_ranked *list = found->lists + (int64_t)point * found->k;
        is_capped[point] = reaches_ceiling(space, found, point);
        if (is_capped[point] && list[0].cost == list[found->k - 1].cost && found->unrelated++ == 0)
            found->first_unrelated = point;
    }
    /* Where all are equally far apart, none stands out. */
    bool drops = 2 * found->unrelated < space->count;
    found->unrelated *= drops;
    for (int64_t i = 0; i < (int64_t)space->count * found->k; i++) {
        int64_t point = i / found->k;
        double cost = found->lists[i].cost, last = found->lists[(point + 1) * found->k - 1].cost;
        bool is_arbitrary = drops && is_capped[point] && cost == last && i % found->k > 0;
        if (cost < INFINITY && !(radius > 0 && cost > radius) && !is_arbitrary)
            edges[(*count)++] = (rt_edge){(int32_t)point, found->lists[i].index, (float)cost};
    }
    return RETINO_OK;
}

retino_status rt_find_neighbourhood(retino_context *context, rt_arena *arena, const rt_space *space,
                                    const retino_embed_options *options, rt_neighbourhood *found) {
    retino_status status;
    rt_arena scratch = {0};
    bool by_radius = options->radius > 0;
    if (by_radius)
        RT_TRY(list_within(context, &scratch, space, options->radius, found));
    else
        RT_TRY(rt_list_nearest(context, arena, space, options->neighbors, found));
    int64_t listed = (int64_t)space->count * found->k, count = 0;
    rt_edge *edges = RT_NEW(context, &scratch, rt_edge, listed);
    RT_TRY(list_edges(context, &scratch, space, options->radius, found, edges, &count));
    if (by_radius)
        *found = (rt_neighbourhood){0};

    RT_TRY(
        rt_graph_build(context, arena, space->count, edges, count, RT_KEEP_LEAST, &found->graph));
    RT_TRY(rt_graph_pieces(context, arena, &found->graph, &found->pieces));
    if (found->pieces.count > 1) {
        pieces_text pieces = describe_pieces(space, options, &found->pieces);
        if (options->pieces == RETINO_PIECES_FAIL)
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "%s; give a larger --%s, or --pieces bridge",
                           pieces.text, pieces.option));
        bool samples = space->count > RT_MOST_EXACT_POINTS && !options->exact;
        RT_TRY(add_bridges(context, &scratch, space, found, samples, &edges, &count));
        RT_TRY(rt_graph_build(context, arena, space->count, edges, count, RT_KEEP_LEAST,
                              &found->graph));
        rt_pieces bridged;
        RT_TRY(rt_graph_pieces(context, &scratch, &found->graph, &bridged));
        if (bridged.count > 1)
            status =
                RT_FAIL(context, RETINO_BAD_INPUT,
                        "%s, and no known distance joins them all; embed each piece by itself, "
                        "or give a graph with more neighbours",
                        pieces.text);
    }
cleanup:
    rt_arena_free(&scratch);
    return status;
}
