#include "layout/structure.h"

#include "layout/column_space.h"
#include "manifold/spectrum.h"
#include "numeric/paths.h"

#define LANDMARKS 96
#define MOST_DIMENSIONS 3
#define LEAST_COLUMNS 12 /* any few points lie in a few dimensions */

static retino_status neighbour_graph(retino_context *context, rt_arena *arena, int32_t columns,
                                     const rt_partners *partners, rt_graph *graph) {
    int32_t k = RT_MIN(RT_SPECTRUM_NEIGHBOURS, partners->length);
    rt_edge *edges = RT_NEW_2D(context, arena, rt_edge, columns, k);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < (int64_t)columns * k; i++) {
        rt_ranked partner = rt_partners_of(partners, i / k)[i % k];
        edges[i] = (rt_edge){(int32_t)(i / k), partner.index,
                             (float)rt_correlation_distance(partner.cost)};
    }
    return rt_graph_build(context, arena, columns, edges, (int64_t)columns * k, RT_KEEP_LEAST,
                          graph);
}

retino_status rt_column_spectrum(retino_context *context, rt_arena *arena,
                                 const rt_correlations *correlations, const rt_partners *partners,
                                 rt_embedding *embedding) {
    int32_t columns = correlations->count, count = 0, landmarks[LANDMARKS];
    *embedding = (rt_embedding){0};
    if (columns == 0)
        return RETINO_OK;
    retino_status status;
    rt_arena scratch = {0};
    rt_graph graph;
    rt_pieces pieces;
    RT_TRY(neighbour_graph(context, &scratch, columns, partners, &graph));
    RT_TRY(rt_graph_pieces(context, &scratch, &graph, &pieces));
    /* The columns are in the order of a hash, so the first are a fair sample. */
    for (int32_t column = 0; column < columns && count < LANDMARKS; column++)
        if (pieces.piece_of[column] == 0)
            landmarks[count++] = column;
    float *lengths = RT_NEW_2D(context, &scratch, float, count, columns);
    float *among = RT_NEW_2D(context, &scratch, float, count, count);
    RT_TRY(scratch.status);
    RT_TRY(rt_paths_from(context, &graph, landmarks, count, lengths));
    for (int64_t i = 0; i < (int64_t)count * count; i++)
        among[i] = lengths[i / count * columns + landmarks[i % count]];
    RT_TRY(rt_classical_scaling(context, arena, among, count, 0, embedding));
    embedding->count = pieces.size[0];
    for (int i = 0; i < embedding->spectrum_length; i++)
        embedding->spectrum[i] *= (double)pieces.size[0] / count;
cleanup:
    rt_arena_free(&scratch);
    return status;
}

void rt_add_structure(retino_context *context, rt_fit *fit, const rt_embedding *embedding,
                      int grid_axes) {
    rt_dimension dimension = rt_estimate_dimension(embedding->spectrum, embedding->spectrum_length);
    bool is_manifold = dimension.is_clear && dimension.value <= MOST_DIMENSIONS &&
                       embedding->count >= RT_MAX(LEAST_COLUMNS, fit->correlations.count / 4);
    const char *structure = is_manifold ? "manifold" : "none";
    rt_model_add_text(context, fit->model, "structure", grid_axes ? "grid" : structure);
    rt_model_add_integer(context, fit->model, "dimension", grid_axes ? grid_axes : dimension.value);
    rt_add_spectrum(context, fit->model, embedding->spectrum, embedding->spectrum_length);
}
