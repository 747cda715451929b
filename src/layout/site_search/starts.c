#include "layout/site_search/starts.h"

#include "layout/site_search/tuning.h"
#include "manifold/geodesic.h"
#include "manifold/pca.h"
#include "manifold/space.h"
#include "numeric/halving.h"
#include "numeric/procrustes.h"

#include <string.h>

/* Leaves the outline empty where the sites fall into pieces, or are no such surface. */
static retino_status flatten(retino_context *context, rt_arena *arena, const rt_sites *sites,
                             rt_embedding *outline) {
    retino_status status;
    rt_arena scratch = {0};
    int64_t k = RT_MIN(SURFACE_NEIGHBOURS, sites->near_count), count = sites->count * k;
    rt_edge *edges = RT_NEW(context, &scratch, rt_edge, count);
    rt_graph graph;
    rt_pieces pieces;
    rt_geodesic_embedding flat;
    RT_TRY(scratch.status);
    for (int64_t i = 0; i < count; i++) {
        rt_ranked near = rt_near_sites(sites, i / k)[i % k];
        edges[i] = (rt_edge){(int32_t)(i / k), near.index, (float)(near.cost / sites->spacing[0])};
    }
    RT_TRY(rt_graph_build(context, &scratch, sites->count, edges, count, RT_KEEP_LEAST, &graph));
    RT_TRY(rt_graph_pieces(context, &scratch, &graph, &pieces));
    if (pieces.count > 1)
        goto cleanup;
    RT_TRY(rt_isomap(context, arena, &scratch, &graph, 2, RT_MIN(SURFACE_LANDMARKS, sites->count),
                     0, &flat));
    rt_centre_points(flat.embedding.points, sites->count, 2, NULL);
    if (flat.residual_variance < FLAT_ENOUGH)
        *outline = flat.embedding;
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_outline_sites(retino_context *context, rt_arena *arena, const rt_sites *sites,
                               rt_embedding *outline) {
    *outline = (rt_embedding){0};
    if (sites->axes == 3)
        RT_CHECK(flatten(context, arena, sites, outline));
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

/* Each anchor is also mirrored through the centre, which makes that the pivot. */
retino_status rt_start_at_anchors(retino_context *context, const rt_embedding *outline,
                                  const double *points, int32_t count, const int32_t *known,
                                  const int32_t *known_site, int32_t known_count,
                                  int32_t *site_of) {
    retino_status status;
    rt_arena arena = {0};
    int64_t dims = outline->dims, half = known_count * dims;
    double *from = RT_NEW_2D(context, &arena, double, 2, half);
    double *to = RT_NEW_2D(context, &arena, double, 2, half);
    double centre[RT_PLACE_AXES] = {0};
    rt_similarity motion;
    RT_TRY(arena.status);
    for (int64_t i = 0; i < count * dims; i++)
        centre[i % dims] += points[i] / count;
    for (int64_t i = 0; i < half; i++) {
        from[i] = points[known[i / dims] * dims + i % dims] - centre[i % dims];
        to[i] = outline->points[known_site[i / dims] * dims + i % dims];
        from[half + i] = -from[i];
        to[half + i] = -to[i];
    }
    RT_TRY(rt_fit_similarity(context, from, to, 2 * (int64_t)known_count, outline->dims, &motion));
    status = match_turned(context, outline, points, count, &motion, site_of);
cleanup:
    rt_arena_free(&arena);
    return status;
}
