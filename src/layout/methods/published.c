/* Le Roux, Bengio, Lamblin, Joliveau and Kégl, "Learning the 2-D Topology of Images", NIPS 2007. */
#include "core/shape.h"

#include "layout/columns/column_space.h"
#include "layout/methods/axes.h"
#include "layout/methods/methods.h"

#include "manifold/methods/methods.h"

#include <string.h>

/* A column is very loud at so many times the deviation that this share of them stay under. */
#define USUAL_SHARE 0.95
#define VERY_LOUD 3

/* The largest deviation, leaving out any that dwarfs those of nearly all the columns. */
static retino_status find_largest_deviation(retino_context *context, rt_arena *arena,
                                            const rt_correlations *all, double *largest) {
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, all->count);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < all->count; i++)
        order[i].cost = all->deviation[i];
    rt_rank(order, all->count);
    int32_t last = all->count - 1, usual = (int32_t)(USUAL_SHARE * last);
    while (order[last].cost > VERY_LOUD * order[usual].cost)
        last--;
    *largest = order[last].cost;
    return RETINO_OK;
}

/* The partners are found among the loud columns alone, as the paper has it. */
static retino_status set_aside_quiet_columns(retino_context *context, rt_arena *arena,
                                             const rt_layout_problem *problem, uint8_t *status,
                                             rt_partner_graph *loud) {
    const rt_correlations *all = &problem->varying.columns;
    bool *is_loud = RT_NEW(context, arena, bool, all->moments->columns);
    double largest;
    rt_correlations kept;
    RT_CHECK(find_largest_deviation(context, arena, all, &largest));
    for (int32_t i = 0; i < all->count; i++) {
        int32_t column = all->column[i];
        is_loud[column] = all->deviation[i] >= problem->options->delta * largest;
        status[column] = is_loud[column] ? RETINO_COLUMN_OK : RETINO_COLUMN_QUIET;
    }
    RT_CHECK(rt_narrow_correlations(context, arena, all, is_loud, &kept));
    int32_t partners = (int32_t)RT_MAX(problem->options->neighbors, RT_SPECTRUM_NEIGHBOURS);
    return rt_build_partner_graph(context, arena, &kept, partners, loud);
}

/* A solver's facts are single numbers and texts. */
static retino_status keep_facts(retino_context *context, rt_arena *arena, const retino_model *facts,
                                rt_layout *layout) {
    RT_CHECK(facts->arena.status);
    rt_entry *kept = RT_NEW(context, arena, rt_entry, facts->count);
    for (int64_t i = 0; kept && i < facts->count; i++) {
        const rt_entry *fact = &facts->entries[i];
        size_t bytes = (size_t)rt_shape_size(&fact->shape) * retino_type_size(fact->type);
        kept[i] = *fact;
        kept[i].name = rt_copy_text(context, arena, fact->name);
        kept[i].data = RT_NEW(context, arena, char, (int64_t)bytes);
        RT_CHECK(arena->status);
        memcpy(kept[i].data, fact->data, bytes);
    }
    layout->solver_facts = kept;
    layout->solver_fact_count = facts->count;
    return arena->status;
}

static retino_status embed_columns(retino_context *context, rt_arena *arena,
                                   const retino_layout_options *options,
                                   const rt_partner_graph *loud, rt_layout *layout,
                                   rt_embedding *embedding) {
    static const retino_embed_method methods[] = {[RETINO_LAYOUT_ISOMAP] = RETINO_EMBED_ISOMAP,
                                                  [RETINO_LAYOUT_LLE] = RETINO_EMBED_LLE,
                                                  [RETINO_LAYOUT_MVU] = RETINO_EMBED_MVU,
                                                  [RETINO_LAYOUT_MDS] = RETINO_EMBED_MDS,
                                                  [RETINO_LAYOUT_STRESS] = RETINO_EMBED_STRESS,
                                                  [RETINO_LAYOUT_SPECTRAL] = RETINO_EMBED_SPECTRAL};
    retino_status status;
    rt_space space = rt_column_space(loud);
    rt_embed_job job = {.space = &space, .arena = arena, .model = rt_model_new(context), .unit = 1};
    if (!job.model)
        return RETINO_NO_MEMORY;
    retino_embed_options_init(&job.options, sizeof job.options);
    job.options.method = methods[options->method];
    job.options.dims = layout->axes;
    job.options.neighbors = options->neighbors;
    job.options.seed = options->seed;
    RT_TRY(rt_check_job_size(context, &job.options, space.count, "--method grid needs far less"));
    RT_TRY(rt_run_embedding(context, &job));
    *embedding = job.embedding;
    status = keep_facts(context, arena, job.model, layout);
cleanup:
    retino_model_free(job.model);
    return status;
}

/* Turns the image, within its shape, to run as the anchored positions do: each column is an anchor
 * of its own cell. */
static retino_status turn_to_positions(retino_context *context, rt_arena *arena,
                                       const rt_correlations *placed, double *positions,
                                       rt_layout *layout) {
    int64_t axes = layout->axes;
    rt_lattice_region region = {layout->shape, layout->lattice, NULL};
    rt_anchors anchors = {.count = placed->count,
                          .column = RT_NEW(context, arena, int32_t, placed->count),
                          .place = positions};
    int32_t *cell_of = RT_NEW(context, arena, int32_t, placed->count);
    rt_turning turning;
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < placed->count; i++) {
        anchors.column[i] = i;
        cell_of[i] =
            (int32_t)rt_shape_index(&region.shape, layout->cells + placed->column[i] * axes);
    }
    RT_CHECK(
        rt_turn_to_anchors(context, &anchors, &region, true, cell_of, placed->count, &turning));
    for (int32_t i = 0; i < placed->count; i++) {
        double turned[RT_LATTICE_AXES] = {0};
        for (int to = 0; to < axes; to++) {
            turned[to] = turning.motion.shift.at[to];
            for (int from = 0; from < axes; from++)
                turned[to] +=
                    turning.motion.turn[to][from] * layout->places[placed->column[i] * axes + from];
        }
        rt_set_place(layout, placed->column[i], turned);
    }
    return RETINO_OK;
}

static retino_status set_places(retino_context *context, rt_arena *arena,
                                const retino_places *anchors, const rt_correlations *placed,
                                double *points, rt_layout *layout) {
    int64_t axes = layout->axes, count = placed->count;
    double *positions = RT_NEW_2D(context, arena, double, count, axes);
    RT_CHECK(arena->status);
    memcpy(positions, points, sizeof(double) * (size_t)(count * axes));
    rt_put_leading_axis_last(positions, count, layout->axes);
    RT_CHECK(rt_anchor_points(context, arena, anchors, placed, positions, layout->axes,
                              &layout->symmetries));
    rt_fit_to_axes(points, count, &layout->shape);
    for (int64_t i = 0; i < count; i++) {
        rt_set_place(layout, placed->column[i], points + i * axes);
        memcpy(layout->positions + placed->column[i] * axes, positions + i * axes,
               sizeof(double) * (size_t)axes);
    }
    layout->frame = rt_restore_frame(anchors, layout->positions, layout->columns, layout->axes);
    return anchors && axes <= RT_PLACE_AXES
               ? turn_to_positions(context, arena, placed, positions, layout)
               : RETINO_OK;
}

retino_status rt_lay_out_published(retino_context *context, rt_arena *arena,
                                   const rt_layout_problem *problem, rt_layout *layout) {
    const retino_layout_options *options = problem->options;
    const rt_correlations *all = &problem->varying.columns;
    int64_t side = (int64_t)ceil(sqrt((double)all->moments->columns));
    retino_shape shape = options->shape.axes ? options->shape : rt_shape_2d(side, side);
    rt_partner_graph loud;
    rt_embedding embedding;
    RT_CHECK(rt_new_layout(context, arena, all->moments->columns, &shape, layout));
    layout->settings.neighbors = options->neighbors;
    layout->settings.delta = options->delta;
    RT_CHECK(set_aside_quiet_columns(context, arena, problem, layout->status, &loud));
    RT_CHECK(embed_columns(context, arena, options, &loud, layout, &embedding));
    RT_CHECK(set_places(context, arena, options->anchors, &loud.columns, embedding.points, layout));
    /* The verdict rests on Isomap's eigenvalues, whichever embedding placed the columns. */
    if (options->method != RETINO_LAYOUT_ISOMAP)
        return rt_find_structure(context, &loud, all->count, &layout->structure);
    layout->structure = rt_read_spectrum(&embedding, all->count);
    return RETINO_OK;
}
