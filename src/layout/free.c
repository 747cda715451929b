/* A layout without a lattice: positions, and each column's nearest. */
#include "core/shape.h"
#include "layout/anchors.h"
#include "layout/sketch.h"
#include "layout/structure.h"
#include "manifold/spectrum.h"
#include "numeric/kd_tree.h"

#include <string.h>

/* Images get the proportions of the positions, and about a pixel per column. */
static void store_places(rt_layout *layout, const int32_t *columns, const double *points,
                         int32_t count) {
    int64_t axes = layout->axes;
    layout->shape = rt_shape_for_points(points, count, layout->axes, count);
    for (int axis = 0; axis < axes; axis++) {
        double low = INFINITY, high = -INFINITY, last = (double)layout->shape.extent[axis] - 1;
        for (int64_t i = 0; i < count; i++) {
            low = fmin(low, points[i * axes + axis]);
            high = fmax(high, points[i * axes + axis]);
        }
        for (int64_t i = 0; i < count; i++) {
            double place = high > low ? (points[i * axes + axis] - low) / (high - low) * last : 0;
            layout->places[columns[i] * axes + axis] = place;
            layout->cells[columns[i] * axes + axis] = (int32_t)lround(place);
        }
    }
}

/* Sources come in the table's order, and each one's targets nearest first. */
static retino_status add_edges(retino_context *context, rt_fit *fit, const rt_correlations *placed,
                               const double *points) {
    int64_t k = RT_MIN(fit->options->neighbors, placed->count - 1), count = placed->count * k;
    RT_CHECK(
        rt_require_memory(context, 16.0 * (double)count, "the edges", "give fewer --neighbors"));
    rt_kd_tree tree;
    rt_ranked *near = RT_NEW(context, &fit->arena, rt_ranked, k);
    const int32_t *index = rt_index_among(context, fit, placed);
    int64_t *edge = rt_model_add(context, fit->model, "edge_index", RT_ENTRY_ARRAY, RETINO_INT64,
                                 rt_shape_2d(2, count));
    RT_CHECK(fit->model->arena.status);
    RT_CHECK(rt_kd_build(context, &fit->arena, points, placed->count, fit->layout.axes,
                         RT_KD_SQUARED, &tree));
    for (int64_t column = 0; k > 0 && column < fit->layout.columns; column++) {
        if (index[column] < 0)
            continue;
        RT_CHECK(rt_poll(context));
        rt_kd_nearest(&tree, points + (int64_t)index[column] * fit->layout.axes, index[column],
                      near, (int32_t)k);
        for (int i = 0; i < k; i++, edge++) {
            edge[0] = column;
            edge[count] = placed->column[near[i].index];
        }
    }
    rt_model_add_integer(context, fit->model, "neighbors", fit->options->neighbors);
    return RETINO_OK;
}

/* The spectrum's, where that is clear; otherwise a plane. */
static int choose_dims(const rt_embedding *spectrum) {
    rt_dimension found = rt_estimate_dimension(spectrum->spectrum, spectrum->spectrum_length);
    return found.is_clear && found.value <= RETINO_MAX_AXES ? found.value : 2;
}

retino_status rt_fit_free(retino_context *context, rt_fit *fit) {
    rt_live live;
    rt_embedding spectrum, sketch;
    RT_CHECK(rt_find_live(context, fit, &live));
    const rt_correlations *placed = &live.columns;
    if (placed->count < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: no two columns correlate beyond chance, which reaches %.2f in %" PRId64
                       " rows, so nothing tells where they lie",
                       fit->moments->name, rt_chance_level(&fit->correlations),
                       fit->correlations.rows);
    RT_CHECK(rt_column_spectrum(context, &fit->arena, placed, &live.partners, &spectrum));
    int dims = fit->options->dims ? (int)fit->options->dims : choose_dims(&spectrum);
    RT_CHECK(rt_sketch(context, &fit->arena, &live, dims, &sketch));
    RT_CHECK(rt_begin_layout(context, fit, &(retino_shape){.axes = sketch.dims}));
    rt_layout *layout = &fit->layout;
    int64_t axes = layout->axes, values = placed->count * axes;
    memcpy(layout->status, live.status, (size_t)layout->columns);
    /* The leading axis is x, which comes last. */
    for (int64_t i = 0; i < values; i++)
        layout->positions[placed->column[i / axes] * axes + axes - 1 - i % axes] = sketch.points[i];
    RT_CHECK(rt_anchor_positions(context, fit, placed));
    for (int64_t i = 0; i < values; i++)
        sketch.points[i] = layout->positions[placed->column[i / axes] * axes + i % axes];
    store_places(layout, placed->column, sketch.points, placed->count);
    rt_add_structure(context, fit, &spectrum, 0);
    RT_CHECK(add_edges(context, fit, placed, sketch.points));
    rt_restore_longitudes(context, fit);
    return RETINO_OK;
}
