/* Le Roux, Bengio, Lamblin, Joliveau and Kégl, "Learning the 2-D Topology of Images", NIPS 2007. */
#include "core/shape.h"
#include "layout/axes.h"
#include "layout/column_space.h"
#include "layout/methods.h"
#include "layout/structure.h"

static retino_status set_aside_quiet_columns(retino_context *context, rt_fit *fit,
                                             rt_correlations *loud) {
    const rt_correlations *all = &fit->correlations;
    int32_t count = 0, *columns = RT_NEW(context, &fit->arena, int32_t, all->count);
    RT_CHECK(fit->arena.status);
    double largest = 0;
    for (int32_t i = 0; i < all->count; i++)
        largest = fmax(largest, all->deviation[i]);
    for (int32_t i = 0; i < all->count; i++) {
        bool is_quiet = all->deviation[i] < fit->options->delta * largest;
        fit->layout.status[all->column[i]] = is_quiet ? RETINO_COLUMN_QUIET : RETINO_COLUMN_OK;
        if (!is_quiet)
            columns[count++] = all->column[i];
    }
    *loud = *all;
    return count == all->count
               ? RETINO_OK
               : rt_correlate(context, &fit->arena, fit->moments, columns, count, loud);
}

static retino_status embed_columns(retino_context *context, rt_fit *fit,
                                   const rt_correlations *correlations, rt_embedding *embedding) {
    rt_space space = rt_column_space(correlations);
    int32_t k = (int32_t)RT_MIN(fit->options->neighbors, space.count - 1);
    if (k < fit->options->neighbors)
        rt_note(context, RETINO_NOTE, "with %d column%s to place, each has %d neighbour%s, not %d",
                space.count, rt_plural(space.count), k, rt_plural(k), (int)fit->options->neighbors);
    RT_CHECK(rt_require_memory(context, 4.0 * space.count * space.count, "--method isomap",
                               "--method grid needs no matrix of all the columns"));
    rt_graph graph;
    RT_CHECK(rt_neighbour_graph(context, &fit->arena, &space, k, &graph));
    return rt_isomap(context, &fit->arena, &graph, fit->layout.axes, embedding);
}

/* The leading axis of the embedding is x, which comes last. */
static void store_places(rt_layout *layout, const int32_t *columns, rt_embedding *embedding) {
    int64_t axes = layout->axes;
    for (int64_t i = 0; i < embedding->count; i++)
        for (int axis = 0; axis < axes; axis++)
            layout->positions[columns[i] * axes + axes - 1 - axis] =
                embedding->points[i * axes + axis];
    rt_fit_to_axes(embedding->points, embedding->count, &layout->shape);
    for (int64_t i = 0; i < embedding->count; i++) {
        for (int axis = 0; axis < axes; axis++) {
            double place = embedding->points[i * axes + axis];
            layout->places[columns[i] * axes + axis] = place;
            layout->cells[columns[i] * axes + axis] = (int32_t)lround(place);
        }
    }
}

retino_status rt_fit_published(retino_context *context, rt_fit *fit) {
    int64_t side = (int64_t)ceil(sqrt((double)fit->layout.columns));
    fit->layout.shape = fit->options->shape.axes ? fit->options->shape : rt_shape_2d(side, side);
    rt_correlations loud;
    rt_embedding embedding;
    RT_CHECK(set_aside_quiet_columns(context, fit, &loud));
    RT_CHECK(embed_columns(context, fit, &loud, &embedding));
    store_places(&fit->layout, loud.column, &embedding);
    rt_model_add_integer(context, fit->model, "neighbors", fit->options->neighbors);
    rt_model_add_real(context, fit->model, "delta", fit->options->delta);
    rt_add_structure(context, fit, &embedding, 0);
    return RETINO_OK;
}
