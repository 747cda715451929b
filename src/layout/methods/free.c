/* A layout without a lattice: positions, and each column's nearest. */
#include "core/shape.h"
#include "layout/columns/bonds.h"
#include "layout/columns/continuous_embedding.h"
#include "layout/columns/usable.h"
#include "layout/methods/axes.h"
#include "layout/methods/methods.h"
#include "numeric/kd_tree.h"

/* Images get the proportions of the positions, and about a pixel per column. */
static void set_places(rt_layout *layout, const rt_correlations *placed, const double *points) {
    int64_t axes = layout->axes;
    rt_range ranges[RETINO_MAX_AXES];
    for (int axis = 0; axis < axes; axis++)
        ranges[axis] = rt_range_along(points, placed->count, axes, axis);
    for (int64_t i = 0; i < placed->count; i++) {
        double place[RETINO_MAX_AXES] = {0};
        for (int axis = 0; axis < axes; axis++) {
            double low = ranges[axis].low, high = ranges[axis].high, at = points[i * axes + axis];
            layout->positions[placed->column[i] * axes + axis] = at;
            if (high > low)
                place[axis] = (at - low) / (high - low) * (double)(layout->shape.extent[axis] - 1);
        }
        rt_set_place(layout, placed->column[i], place);
    }
}

/* Sources come in the table's order, and each one's targets nearest first. */
static retino_status set_edges(retino_context *context, rt_arena *arena,
                               const rt_correlations *placed, const double *points,
                               rt_layout *layout) {
    int64_t k = RT_MIN(layout->settings.neighbors, placed->count - 1), count = placed->count * k;
    RT_CHECK(
        rt_require_memory(context, 32.0 * (double)count, "the edges", "give fewer --neighbors"));
    rt_kd_tree tree;
    rt_ranked *near = RT_NEW(context, arena, rt_ranked, k);
    const int32_t *index = rt_index_columns(context, arena, placed);
    int64_t *edge = layout->edges = RT_NEW_2D(context, arena, int64_t, 2, count);
    layout->edge_count = count;
    RT_CHECK(
        rt_kd_build(context, arena, points, placed->count, layout->axes, RT_KD_SQUARED, &tree));
    for (int64_t column = 0; k > 0 && column < layout->columns; column++) {
        if (index[column] < 0)
            continue;
        RT_CHECK(rt_poll(context));
        rt_kd_nearest(&tree, points + (int64_t)index[column] * layout->axes, index[column], near,
                      (int32_t)k);
        for (int i = 0; i < k; i++, edge++) {
            edge[0] = column;
            edge[count] = placed->column[near[i].index];
        }
    }
    return RETINO_OK;
}

/* The spectrum's, where that is clear and leaves an axis for any channels; otherwise a plane. */
static int choose_dims(const retino_layout_options *options, const rt_structure *structure) {
    if (options->dims)
        return (int)options->dims;
    bool fits = structure->dimension <= RETINO_MAX_AXES - (options->channels > 1);
    return structure->is_dimension_clear && fits ? structure->dimension : 2;
}

static retino_status embed(retino_context *context, rt_arena *arena, const rt_partner_graph *usable,
                           int dims, rt_embedding *embedding) {
    rt_graph affinity;
    int32_t pieces;
    RT_CHECK(rt_affinity_graph(context, arena, usable, &affinity));
    RT_CHECK(rt_embed_continuously(context, arena, usable, &affinity, dims, embedding, &pieces));
    rt_note_pieces(context, pieces);
    rt_put_leading_axis_last(embedding->points, embedding->count, embedding->dims);
    return RETINO_OK;
}

retino_status rt_lay_out_free(retino_context *context, rt_arena *arena,
                              const rt_layout_problem *problem, rt_layout *layout) {
    const retino_layout_options *options = problem->options;
    const rt_correlations *all = &problem->varying.columns;
    rt_usable usable;
    rt_structure structure;
    rt_embedding found;
    const char *symmetries;
    RT_CHECK(rt_find_usable(context, arena, &problem->varying, options->remove_common, &usable));
    const rt_correlations *placed = &usable.graph.columns;
    if (placed->count < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: no two columns correlate beyond chance, which reaches %.2f in %" PRId64
                       " rows, so nothing tells where they lie",
                       all->moments->name, rt_chance_level(all), all->rows);
    RT_CHECK(rt_find_structure(context, &usable.graph, all->count, &structure));
    RT_CHECK(embed(context, arena, &usable.graph, choose_dims(options, &structure), &found));
    RT_CHECK(rt_anchor_points(context, arena, options->anchors, placed, found.points, found.dims,
                              &symmetries));

    retino_shape shape = rt_shape_for_points(found.points, found.count, found.dims, found.count);
    RT_CHECK(rt_new_layout(context, arena, all->moments->columns, &shape, layout));
    layout->status = usable.status;
    layout->structure = structure;
    layout->symmetries = symmetries;
    layout->settings.neighbors = options->neighbors;
    set_places(layout, placed, found.points);
    layout->frame =
        rt_restore_frame(options->anchors, layout->positions, layout->columns, layout->axes);
    return set_edges(context, arena, placed, found.points, layout);
}
