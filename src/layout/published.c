/* Le Roux, Bengio, Lamblin, Joliveau and Kégl, "Learning the 2-D Topology of Images", NIPS 2007. */
#include "core/shape.h"
#include "layout/axes.h"
#include "layout/column_space.h"
#include "layout/methods.h"
#include "layout/structure.h"
#include "manifold/methods.h"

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
    static const retino_embed_method methods[] = {[RETINO_LAYOUT_ISOMAP] = RETINO_EMBED_ISOMAP,
                                                  [RETINO_LAYOUT_LLE] = RETINO_EMBED_LLE,
                                                  [RETINO_LAYOUT_MVU] = RETINO_EMBED_MVU,
                                                  [RETINO_LAYOUT_MDS] = RETINO_EMBED_MDS,
                                                  [RETINO_LAYOUT_STRESS] = RETINO_EMBED_STRESS};
    rt_space space = rt_column_space(correlations);
    rt_embed_job job = {.space = &space, .arena = &fit->arena, .model = fit->model, .unit = 1};
    retino_embed_options_init(&job.options, sizeof job.options);
    job.options.method = methods[fit->options->method];
    job.options.dims = fit->layout.axes;
    job.options.neighbors = fit->options->neighbors;
    job.options.seed = fit->options->seed;
    RT_CHECK(rt_check_job_size(context, &job.options, space.count, "--method grid needs far less"));
    RT_CHECK(rt_run_embedding(context, &job));
    *embedding = job.embedding;
    return RETINO_OK;
}

/* The verdict rests on Isomap's eigenvalues, whichever embedding placed the columns. */
static retino_status add_verdict(retino_context *context, rt_fit *fit,
                                 const rt_correlations *correlations, rt_embedding embedding) {
    if (fit->options->method != RETINO_LAYOUT_ISOMAP) {
        rt_partners partners;
        RT_CHECK(rt_find_partners(context, &fit->arena, correlations, RT_SPECTRUM_NEIGHBOURS,
                                  &partners));
        RT_CHECK(rt_column_spectrum(context, &fit->arena, correlations, &partners, &embedding));
    }
    rt_add_structure(context, fit, &embedding, 0);
    return RETINO_OK;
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
    return add_verdict(context, fit, &loud, embedding);
}
