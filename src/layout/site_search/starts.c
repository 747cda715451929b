#include "layout/site_search/starts.h"

#include "layout/site_search/tuning.h"
#include "manifold/geodesic.h"
#include "manifold/pca.h"
#include "manifold/space.h"
#include "numeric/halving.h"
#include "numeric/procrustes.h"

#include <string.h>

/* Isomap. `edges` has `count`, and room for one more per vertex, by which pieces are bridged. */
static retino_status flatten(retino_context *context, rt_arena *arena, rt_edge *edges,
                             int64_t count, int32_t vertices, int dims, rt_geodesic_embedding *flat,
                             int32_t *piece_count) {
    retino_status status;
    rt_arena scratch = {0};
    rt_graph graph;
    rt_pieces pieces;
    RT_TRY(rt_graph_build(context, &scratch, vertices, edges, count, RT_KEEP_LEAST, &graph));
    RT_TRY(rt_graph_pieces(context, &scratch, &graph, &pieces));
    *piece_count = pieces.count;
    for (int32_t vertex = 0; pieces.count > 1 && vertex < vertices; vertex++) {
        int32_t *size = &pieces.size[pieces.piece_of[vertex]];
        edges[count] = (rt_edge){0, vertex, sqrtf((float)*size)};
        count += *size > 0;
        *size = 0;
    }
    if (pieces.count > 1)
        RT_TRY(rt_graph_build(context, &scratch, vertices, edges, count, RT_KEEP_LEAST, &graph));
    RT_TRY(rt_isomap(context, arena, &scratch, &graph, dims, RT_MIN(LANDMARKS, vertices), 0, flat));
    rt_centre_points(flat->embedding.points, vertices, dims, NULL);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

/* On a surface, the neighbour of rank r lies at a distance of about the root of r. */
retino_status rt_outline_columns(retino_context *context, rt_arena *arena, const rt_graph *ties,
                                 int dims, rt_embedding *outline, int32_t *pieces) {
    rt_edge *edges = RT_NEW_2D(context, arena, rt_edge, ties->vertices, RING + 1);
    rt_geodesic_embedding flat;
    int64_t count = 0;
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < ties->vertices; column++) {
        rt_ranked strongest[RING];
        rt_shortlist_clear(strongest, RING);
        RT_EACH_LINK (tie, ties, column) {
            rt_shortlist_offer(strongest, RING, (rt_ranked){-tie->weight, tie->to});
        }
        for (int rank = 0; rank < RING - 2 && strongest[rank].cost < 0; rank++)
            edges[count++] = (rt_edge){column, strongest[rank].index, sqrtf((float)rank + 1)};
    }
    RT_CHECK(flatten(context, arena, edges, count, ties->vertices, dims, &flat, pieces));
    *outline = flat.embedding;
    return RETINO_OK;
}

/* Leaves the outline empty where the sites fall into pieces, or are no such surface. */
static retino_status outline_surface(retino_context *context, rt_arena *arena,
                                     const rt_sites *sites, rt_embedding *outline) {
    int64_t k = RT_MIN(RING, sites->near_count), count = sites->count * k;
    rt_edge *edges = RT_NEW(context, arena, rt_edge, count + sites->count);
    rt_geodesic_embedding flat;
    int32_t pieces;
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < count; i++) {
        rt_ranked near = rt_near_sites(sites, i / k)[i % k];
        edges[i] = (rt_edge){(int32_t)(i / k), near.index, (float)(near.cost / sites->spacing[0])};
    }
    RT_CHECK(flatten(context, arena, edges, count, sites->count, 2, &flat, &pieces));
    if (pieces == 1 && flat.residual_variance < FLAT_ENOUGH)
        *outline = flat.embedding;
    return RETINO_OK;
}

retino_status rt_outline_sites(retino_context *context, rt_arena *arena, const rt_sites *sites,
                               rt_embedding *outline) {
    *outline = (rt_embedding){0};
    if (sites->axes == 3)
        RT_CHECK(outline_surface(context, arena, sites, outline));
    if (outline->points)
        return RETINO_OK;
    double *centred = RT_NEW_2D(context, arena, double, sites->count, sites->axes);
    RT_CHECK(arena->status);
    memcpy(centred, sites->points, sizeof(double) * (size_t)sites->count * (size_t)sites->axes);
    return rt_principal_components(context, arena, centred, sites->count, sites->axes, sites->axes,
                                   outline);
}

int rt_count_turns(int dims, int on_a_plane) {
    return dims == 1 ? 2 : dims == 2 ? on_a_plane : 2 * on_a_plane;
}

/* Without a phase, the first four keep the principal axes. The others are unit quaternions on a
 * super-Fibonacci spiral (Alexa, 2022), which spreads any number of them evenly. */
static void turn_in_space(int turn, int turns, double phase, rt_similarity *out) {
    double q[4] = {0};
    if (turn < 4 && phase == 0) {
        q[turn] = 1;
    } else {
        double s = turn + 0.5, share = s / turns, near = sqrt(share), far = sqrt(1 - share);
        double first = 2 * M_PI * (s / M_SQRT2 + phase),
               second = 2 * M_PI * (s / 1.533751168755204 + phase);
        memcpy(
            q,
            (double[]){near * sin(first), near * cos(first), far * sin(second), far * cos(second)},
            sizeof q);
    }
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        out->matrix[a][a] = 1 - 2 * (q[1 + b] * q[1 + b] + q[1 + c] * q[1 + c]);
        out->matrix[a][b] = 2 * (q[1 + a] * q[1 + b] + q[0] * q[1 + c]);
        out->matrix[b][a] = 2 * (q[1 + a] * q[1 + b] - q[0] * q[1 + c]);
    }
}

static retino_status match_turned(retino_context *context, const rt_embedding *outline,
                                  const double *points, int32_t count, const rt_similarity *turn,
                                  int32_t *site_of) {
    rt_arena arena = {0};
    int64_t dims = outline->dims;
    double *turned = RT_NEW_2D(context, &arena, double, count, dims);
    RT_CHECK(arena.status);
    memcpy(turned, points, sizeof(double) * (size_t)(count * dims));
    for (int64_t i = 0; i < count; i++)
        rt_apply_similarity(turn, turned + i * dims);
    retino_status status = rt_match_by_halves(context, turned, count, outline->points,
                                              outline->count, outline->dims, site_of);
    rt_arena_free(&arena);
    return status;
}

retino_status rt_start_in_turn(retino_context *context, const rt_embedding *outline,
                               const double *points, int32_t count, rt_start_turn turn,
                               int32_t *site_of) {
    double angle =
        outline->dims == 2 ? 4 * M_PI * ((turn.number >> 1) + turn.phase) / turn.count : 0;
    rt_similarity motion = {outline->dims,
                            .matrix = {{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}}};
    if (outline->dims == 3)
        turn_in_space(turn.number / 2, turn.count / 2, turn.phase, &motion);
    for (int from = 0; turn.number % 2 && from < outline->dims; from++)
        motion.matrix[from][0] = -motion.matrix[from][0];
    RT_CHECK(rt_poll(context));
    return match_turned(context, outline, points, count, &motion, site_of);
}
