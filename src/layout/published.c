/* Le Roux, Bengio, Lamblin, Joliveau and Kégl, "Learning the 2-D Topology of Images", NIPS 2007. */
#include "core/shape.h"
#include "layout/anchors.h"
#include "layout/axes.h"
#include "layout/column_space.h"
#include "layout/methods.h"
#include "layout/structure.h"
#include "manifold/methods/methods.h"

#define USUAL_SHARE 0.95
#define VERY_LOUD 3

/* The largest deviation, leaving out any that dwarfs those of nearly all the columns. */
static retino_status find_largest_deviation(retino_context *context, rt_fit *fit, double *largest) {
    const rt_correlations *all = &fit->correlations;
    rt_ranked *order = RT_NEW(context, &fit->arena, rt_ranked, all->count);
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0; i < all->count; i++)
        order[i].cost = all->deviation[i];
    rt_rank(order, all->count);
    int32_t last = all->count - 1, usual = (int32_t)(USUAL_SHARE * last);
    while (order[last].cost > VERY_LOUD * order[usual].cost)
        last--;
    *largest = order[last].cost;
    return RETINO_OK;
}

static retino_status set_aside_quiet_columns(retino_context *context, rt_fit *fit,
                                             rt_correlations *loud) {
    const rt_correlations *all = &fit->correlations;
    int32_t count = 0, *columns = RT_NEW(context, &fit->arena, int32_t, all->count);
    RT_CHECK(fit->arena.status);
    double largest;
    RT_CHECK(find_largest_deviation(context, fit, &largest));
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

/* Turns the image, within its shape, to run as the anchored positions do. */
static void follow_positions(rt_layout *layout, const rt_correlations *placed) {
    int64_t axes = layout->axes;
    const int64_t *extent = layout->shape.extent;
    double cross[RT_LATTICE_AXES][RT_LATTICE_AXES] = {{0}}, mean[RT_LATTICE_AXES] = {0},
           most = -INFINITY;
    for (int64_t i = 0; i < placed->count * axes; i++)
        mean[i % axes] +=
            layout->places[placed->column[i / axes] * axes + i % axes] / placed->count;
    for (int64_t i = 0; i < placed->count * axes; i++) {
        int64_t first = placed->column[i / axes] * axes;
        for (int from = 0; from < axes; from++)
            cross[i % axes][from] +=
                layout->positions[first + i % axes] * (layout->places[first + from] - mean[from]);
    }
    rt_motion turns[RT_MOST_TURNS], *best = turns;
    for (int i = 0, count = rt_list_turns(&(rt_form){layout->shape, false, NULL}, turns); i < count;
         i++) {
        double sum = 0;
        for (int to = 0; to < axes; to++)
            for (int from = 0; from < axes; from++)
                sum += !turns[i].turn[to][from]     ? 0
                       : extent[to] != extent[from] ? -INFINITY
                                                    : turns[i].turn[to][from] * cross[to][from];
        best = sum > most ? &turns[i] : best;
        most = fmax(most, sum);
    }
    for (int32_t i = 0; i < placed->count; i++) {
        double *place = layout->places + placed->column[i] * axes, turned[RT_LATTICE_AXES] = {0};
        for (int to = 0; to < axes; to++)
            for (int from = 0; from < axes; from++)
                turned[to] += best->turn[to][from] > 0   ? place[from]
                              : best->turn[to][from] < 0 ? (double)extent[from] - 1 - place[from]
                                                         : 0;
        for (int axis = 0; axis < axes; axis++)
            layout->cells[placed->column[i] * axes + axis] =
                (int32_t)lround(place[axis] = turned[axis]);
    }
}

retino_status rt_fit_published(retino_context *context, rt_fit *fit) {
    int64_t side = (int64_t)ceil(sqrt((double)fit->moments->columns));
    retino_shape shape = fit->options->shape.axes ? fit->options->shape : rt_shape_2d(side, side);
    RT_CHECK(rt_begin_layout(context, fit, &shape));
    rt_correlations loud;
    rt_embedding embedding;
    RT_CHECK(set_aside_quiet_columns(context, fit, &loud));
    RT_CHECK(embed_columns(context, fit, &loud, &embedding));
    store_places(&fit->layout, loud.column, &embedding);
    RT_CHECK(rt_anchor_positions(context, fit, &loud));
    if (fit->options->anchors && shape.axes <= RT_PLACE_AXES)
        follow_positions(&fit->layout, &loud);
    rt_restore_longitudes(context, fit);
    rt_model_add_integer(context, fit->model, "neighbors", fit->options->neighbors);
    rt_model_add_real(context, fit->model, "delta", fit->options->delta);
    return add_verdict(context, fit, &loud, embedding);
}
