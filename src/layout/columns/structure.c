#include "layout/columns/structure.h"

#include "layout/columns/column_space.h"
#include "manifold/spectrum.h"
#include "numeric/graphs/paths.h"

#include <string.h>

#define LANDMARKS 96        /* enough for ten eigenvalues, at a small share of a fit's time */
#define FEWER_LANDMARKS 32  /* enough for three */
#define MANY_COLUMNS 200000 /* from which each landmark's paths cost dear, so there are fewer */
#define MOST_DIMENSIONS 3   /* of an instrument; more is a cloud of features */
#define LEAST_COLUMNS 12    /* any few points lie in a few dimensions */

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

rt_structure rt_read_spectrum(const rt_embedding *isomap, int32_t varying) {
    int length = RT_MIN(isomap->spectrum_length, RT_SPECTRUM_LENGTH);
    rt_dimension dimension = rt_estimate_dimension(isomap->spectrum, isomap->spectrum_length);
    bool is_manifold = dimension.is_clear && dimension.value <= MOST_DIMENSIONS &&
                       isomap->count >= RT_MAX(LEAST_COLUMNS, varying / 4);
    rt_structure structure = {is_manifold ? RT_MANIFOLD : RT_NO_STRUCTURE, dimension.value,
                              dimension.is_clear, length};
    memcpy(structure.spectrum, isomap->spectrum, sizeof(double) * (size_t)length);
    return structure;
}

retino_status rt_find_structure(retino_context *context, const rt_partner_graph *usable,
                                int32_t varying, rt_structure *structure) {
    int32_t columns = usable->columns.count, count = 0, landmarks[LANDMARKS];
    int32_t wanted = columns < MANY_COLUMNS ? LANDMARKS : FEWER_LANDMARKS;
    rt_embedding isomap;
    *structure = (rt_structure){0};
    if (columns == 0)
        return RETINO_OK;
    retino_status status;
    rt_arena scratch = {0};
    rt_graph graph;
    rt_pieces pieces;
    RT_TRY(neighbour_graph(context, &scratch, columns, &usable->partners, &graph));
    RT_TRY(rt_graph_pieces(context, &scratch, &graph, &pieces));
    for (int32_t draw = 0; draw < columns && count < wanted; draw++)
        if (pieces.piece_of[rt_drawn_column(&usable->columns, draw)] == 0)
            landmarks[count++] = rt_drawn_column(&usable->columns, draw);
    float *lengths = RT_NEW_2D(context, &scratch, float, count, columns);
    float *among = RT_NEW_2D(context, &scratch, float, count, count);
    RT_TRY(scratch.status);
    RT_TRY(rt_paths_from(context, &graph, landmarks, count, lengths));
    for (int64_t i = 0; i < (int64_t)count * count; i++)
        among[i] = lengths[i / count * columns + landmarks[i % count]];
    RT_TRY(rt_classical_scaling(context, &scratch, (rt_lengths){among}, count, 0, &isomap));
    isomap.count = pieces.size[0];
    for (int i = 0; i < isomap.spectrum_length; i++)
        isomap.spectrum[i] *= (double)pieces.size[0] / count;
    *structure = rt_read_spectrum(&isomap, varying);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
