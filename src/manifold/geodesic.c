#include "manifold/geodesic.h"

#include "core/pool.h"
#include "core/random.h"
#include "manifold/quality.h"
#include "numeric/graphs/paths.h"

#define BAND 1024
#define MOST_COMPARED 500
#define MOST_RESIDUAL_PAIRS 1000000

static void place_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const rt_geodesic_embedding *self = argument;
    const rt_embedding *embedding = &self->embedding;
    int64_t count = embedding->count, first = band * BAND;
    for (int32_t anchor = 0; anchor < embedding->anchors; anchor++)
        for (int64_t point = first; point < RT_MIN(first + BAND, count); point++)
            rt_add_anchor_pull(embedding, anchor, self->lengths.floats[anchor * count + point],
                               embedding->points + point * embedding->dims);
}

static retino_status embed_by_landmarks(retino_context *context, rt_arena *arena, rt_arena *scratch,
                                        const rt_graph *graph, int dims, int32_t anchors,
                                        rt_geodesic_embedding *result) {
    int64_t count = graph->vertices;
    float *among = RT_NEW_2D(context, scratch, float, anchors, anchors);
    RT_CHECK(scratch->status);
    RT_CHECK(rt_paths_from(context, graph, result->landmarks, anchors, result->lengths.floats));
    for (int64_t a = 0; a < anchors; a++)
        for (int64_t b = 0; b < anchors; b++)
            among[a * anchors + b] = result->lengths.floats[a * count + result->landmarks[b]];
    rt_embedding *embedding = &result->embedding;
    RT_CHECK(rt_classical_scaling(context, arena, (rt_lengths){among}, anchors, dims, embedding));
    embedding->count = graph->vertices;
    embedding->points = RT_NEW_2D(context, arena, double, count, dims);
    RT_CHECK(arena->status);
    for (int i = 0; i < embedding->spectrum_length; i++)
        embedding->spectrum[i] *= (double)count / anchors;
    embedding->trace *= (double)count / anchors;
    return rt_parallel(context, rt_ceil_div(count, BAND), place_band, result);
}

static double residual_variance(const rt_geodesic_embedding *self) {
    const rt_embedding *embedding = &self->embedding;
    int64_t count = embedding->count, dims = embedding->dims;
    int64_t step = rt_ceil_div(embedding->anchors, RT_MAX(MOST_RESIDUAL_PAIRS / count, 8));
    rt_pair_sums sums = {0};
    for (int64_t anchor = 0; anchor < embedding->anchors; anchor += step) {
        int64_t from = self->landmarks ? self->landmarks[anchor] : anchor;
        for (int64_t to = 0; to < count; to++)
            if (to != from)
                rt_add_pair(&sums, rt_length_at(self->lengths, anchor * count + to),
                            sqrt(rt_squared_gap(embedding->points + from * dims,
                                                embedding->points + to * dims, dims)));
    }
    return rt_unexplained_share(&sums);
}

retino_status rt_isomap(retino_context *context, rt_arena *arena, rt_arena *scratch,
                        const rt_graph *graph, int dims, int64_t landmarks, uint64_t seed,
                        rt_geodesic_embedding *result) {
    int32_t count = graph->vertices, anchors = landmarks > 0 ? RT_MIN(landmarks, count) : count;
    *result =
        (rt_geodesic_embedding){.lengths = RT_NEW_LENGTHS(context, scratch, anchors, count,
                                                          graph->precise && anchors == count)};
    RT_CHECK(scratch->status);
    if (anchors < count) {
        int32_t *order = RT_NEW(context, arena, int32_t, count);
        RT_CHECK(arena->status);
        rt_random random = rt_random_stream(seed, 0);
        rt_random_order(&random, order, count);
        result->landmarks = order;
        RT_CHECK(embed_by_landmarks(context, arena, scratch, graph, dims, anchors, result));
    } else {
        RT_CHECK(rt_all_paths(context, graph, result->lengths));
        RT_CHECK(
            rt_classical_scaling(context, arena, result->lengths, count, dims, &result->embedding));
    }
    result->embedding.anchor_points = result->landmarks;
    result->residual_variance = residual_variance(result);
    return RETINO_OK;
}

/* Places every landmark by those from `first` on. */
static retino_status place_by_half(retino_context *context, rt_arena *arena,
                                   const rt_geodesic_embedding *result, int64_t first,
                                   double **points) {
    int64_t anchors = result->embedding.anchors, half = anchors / 2,
            count = result->embedding.count;
    int dims = result->embedding.dims;
    const float *lengths = result->lengths.floats + first * count;
    float *among = RT_NEW_2D(context, arena, float, half, half);
    *points = RT_NEW_2D(context, arena, double, anchors, dims);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < half * half; i++)
        among[i] = lengths[i / half * count + result->landmarks[first + i % half]];
    rt_embedding own;
    RT_CHECK(rt_classical_scaling(context, arena, (rt_lengths){among}, (int32_t)half, dims, &own));
    for (int64_t point = 0; point < anchors; point++)
        for (int64_t anchor = 0; anchor < half; anchor++)
            rt_add_anchor_pull(&own, anchor, lengths[anchor * count + result->landmarks[point]],
                               *points + point * dims);
    return RETINO_OK;
}

retino_status rt_landmark_error(retino_context *context, const rt_geodesic_embedding *result,
                                double *error) {
    int64_t anchors = result->embedding.anchors, dims = result->embedding.dims;
    *error = 0;
    if (anchors / 2 <= dims)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    double *halves[2], gaps = 0, squares = 0;
    RT_TRY(place_by_half(context, &arena, result, 0, &halves[0]));
    RT_TRY(place_by_half(context, &arena, result, anchors / 2, &halves[1]));
    for (int64_t a = 0; a < RT_MIN(anchors, MOST_COMPARED); a++) {
        for (int64_t b = 0; b < a; b++) {
            double one = sqrt(rt_squared_gap(halves[0] + a * dims, halves[0] + b * dims, dims));
            double other = sqrt(rt_squared_gap(halves[1] + a * dims, halves[1] + b * dims, dims));
            gaps += (one - other) * (one - other);
            squares += one * other;
        }
    }
    *error = squares > 0 ? sqrt(gaps / squares) / 2 : 0;
cleanup:
    rt_arena_free(&arena);
    return status;
}
