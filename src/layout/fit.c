/* From a source or its moments to a layout model. */
#include "core/shape.h"
#include "core/source.h"
#include "layout/columns/groups.h"
#include "layout/geometry/chosen_places.h"
#include "layout/methods/by_column.h"
#include "layout/options.h"
#include "layout/table.h"
#include "layout/views/evidence.h"
#include "layout/views/forced.h"

#define MOST_COLOURS 4              /* of a pixel, as red, green, blue and infrared */
#define MOST_GROUPED_UNASKED 100000 /* columns; a wider table is a sensor, and has no modules */

/* Also gives how many partners for each column the method needs. */
static rt_layout_method *choose_method(const retino_layout_options *options, int64_t columns,
                                       int32_t *partners) {
    *partners = RT_CHANNEL_PARTNERS;
    if (options->channels > 1)
        return rt_lay_out_channels;
    *partners = RT_GROUPING_PARTNERS;
    if (options->method == RETINO_LAYOUT_GRID && options->shape.axes &&
        rt_shape_size(&options->shape) < columns)
        return rt_lay_out_shared_cells;
    *partners = RT_MAX(rt_partners_by_column(options, columns),
                       options->flip || options->modules ? RT_GROUPING_PARTNERS : 0);
    return rt_lay_out_by_column;
}

static bool wants_modules(const retino_layout_options *options, const rt_layout *layout) {
    return options->modules > 0 ||
           (options->method == RETINO_LAYOUT_GRID && !options->sites && options->channels == 1 &&
            layout->structure.kind != RT_GRID && layout->columns <= MOST_GROUPED_UNASKED);
}

static retino_status lay_out_in_view(retino_context *context, rt_arena *arena,
                                     rt_layout_method *method, const rt_layout_problem *plain,
                                     rt_view view, rt_layout *layout) {
    retino_status status;
    rt_seen seen = {0};
    rt_layout_problem problem = {plain->options};
    const rt_correlations *kept = &problem.varying.columns;
    RT_TRY(
        rt_graph_view(context, plain->recording, &plain->varying, view, &seen, &problem.varying));
    const int32_t *index = rt_index_columns(context, &seen.arena, &plain->varying.columns);
    bool *is_flipped = RT_NEW(context, &seen.arena, bool, kept->count);
    RT_TRY(seen.arena.status);
    for (int32_t a = 0; a < kept->count; a++)
        is_flipped[a] = plain->is_flipped[index[kept->column[a]]];
    problem.is_flipped = is_flipped;
    RT_TRY(method(context, arena, &problem, layout));
    layout->view =
        rt_copy_text(context, arena, rt_describe_view(view, plain->recording->rate).text);
    status = arena->status;
cleanup:
    rt_seen_free(&seen);
    return status;
}

static retino_status lay_out(retino_context *context, rt_arena *arena, rt_table_summary *table,
                             const retino_layout_options *options, rt_layout *layout) {
    const rt_correlations *varying = &table->varying;
    double rate = options->rate > 0 ? options->rate : table->rate;
    rt_recording recording = {varying, &table->stretches, rate};
    rt_view forced;
    RT_CHECK(rt_read_forced_view(context, options, rate, &forced));
    RT_CHECK(rt_check_forced_view(context, &recording, forced));
    int32_t partners;
    rt_layout_method *method = choose_method(options, varying->moments->columns, &partners);
    bool *is_flipped = RT_NEW(context, arena, bool, varying->count);
    rt_layout_problem problem = {.options = options,
                                 .is_flipped = is_flipped,
                                 .frames = varying->moments,
                                 .has_channel_axis = table->last_axis == options->channels};
    RT_CHECK(rt_build_partner_graph(context, arena, varying, partners, &problem.varying));
    if (options->flip)
        RT_CHECK(rt_choose_flips(context, &problem.varying, is_flipped));
    for (int32_t i = 0; i < varying->count; i++)
        table->values[varying->column[i]].is_flipped = is_flipped[i];
    problem.recording = !rt_is_plain(forced) || rt_chooses_view(options) ? &recording : NULL;
    RT_CHECK(rt_is_plain(forced)
                 ? method(context, arena, &problem, layout)
                 : lay_out_in_view(context, arena, method, &problem, forced, layout));
    /* A method takes a column that is not in its view's graph for a constant one. */
    for (int32_t a = 0; layout->view && a < varying->count; a++)
        if (layout->status[varying->column[a]] == RETINO_COLUMN_CONSTANT)
            layout->status[varying->column[a]] = RETINO_COLUMN_NOISE;
    return wants_modules(options, layout)
               ? rt_find_modules(context, arena, &problem.varying, layout->status,
                                 (int32_t)options->modules, &layout->modules)
               : RETINO_OK;
}

static retino_status fit_table(retino_context *context, rt_table_summary *table,
                               const retino_layout_options *options, retino_model **out) {
    retino_status status;
    rt_arena arena = {0};
    rt_layout layout;
    retino_model *model = rt_model_new(context);
    if (!model)
        return RETINO_NO_MEMORY;
    RT_TRY(lay_out(context, &arena, table, options, &layout));
    status = rt_finish_layout(context, &arena, table, options, layout, model);
cleanup:
    rt_arena_free(&arena);
    return rt_model_deliver(status, model, out);
}

retino_status retino_layout_fit_moments(retino_context *context, const retino_moments *moments,
                                        const retino_layout_options *given, retino_model **model) {
    retino_status status;
    retino_layout_options options;
    rt_table_summary table = {0};
    *model = NULL;
    RT_TRY(rt_adopt_layout_options(context, given, &options));
    if (options.remove_common || options.remove_drift)
        RT_TRY(
            RT_FAIL(context, RETINO_BAD_OPTION,
                    "--remove-common and --remove-drift work on rows in their order, so they need "
                    "a fit that reads them all"));
    if (options.categories)
        RT_TRY(RT_FAIL(context, RETINO_BAD_OPTION,
                       "--categories needs a fit that sees all the rows at once"));
    RT_TRY(rt_summarise_moments(context, moments, &table));
    RT_TRY(rt_check_layout_size(context, &options, moments->name, moments->columns));
    status = fit_table(context, &table, &options, model);
cleanup:
    rt_table_summary_free(&table);
    return status;
}

static bool leaves_geometry_open(const retino_layout_options *options) {
    return !options->sites && options->shape.axes == 0 && options->method == RETINO_LAYOUT_GRID &&
           options->channels == 1 && !options->hex && !options->share;
}

static int64_t last_axis_of(const retino_source *source) {
    const retino_shape *row = &source->row_shape;
    return row->axes > 1 ? row->extent[row->axes - 1] : 0;
}

/* A short last axis holds a pixel's colours if a video says so, or if the shape has a cell for each
 * pixel and no more. */
static bool has_colours(const retino_source *source, const retino_layout_options *options) {
    int64_t channels = last_axis_of(source);
    if (options->channels > 1 || options->share || options->modules || channels < 2 ||
        channels > MOST_COLOURS || options->shape.axes == RETINO_MAX_AXES)
        return false;
    return source->video ? source->row_shape.axes == 3
                         : options->method == RETINO_LAYOUT_GRID && options->shape.axes > 0 &&
                               rt_shape_size(&options->shape) * channels == source->columns;
}

retino_status retino_layout_fit(retino_context *context, retino_source *source,
                                const retino_layout_options *given, retino_model **model) {
    retino_status status;
    retino_layout_options options;
    rt_arena arena = {0};
    rt_table_summary table = {0};
    rt_categories categories = {0};
    retino_source *categorised = NULL;
    *model = NULL;
    RT_TRY(rt_adopt_layout_options(context, given, &options));
    if (options.categories) {
        RT_TRY(rt_find_categories(context, &arena, source, options.categories, &categories));
        RT_TRY(rt_categorised_source(context, source, &categories, false, &categorised));
        source = categorised ? categorised : source;
    }
    if (source->places && leaves_geometry_open(&options)) {
        rt_note(context, RETINO_NOTE, "the sites are those of %s", source->places->name);
        options.sites = source->places;
    }
    if (source->video && source->video->lossy_coding)
        rt_note(context, RETINO_WARNING,
                "%s was compressed with loss (%s); if its pixels were scrambled before that, the "
                "codec has mixed unrelated ones, which spoils the layout; record with a lossless "
                "codec, such as FFV1",
                source->name, source->video->lossy_coding);
    if (has_colours(source, &options))
        options.channels = last_axis_of(source);
    RT_TRY(rt_keep_recorded_sites(context, &arena, source->column_names, source->columns,
                                  &options.sites));
    RT_TRY(rt_check_layout_size(context, &options, source->name, source->columns));
    RT_TRY(rt_renumber_places(context, &arena, source->choice, source->columns, false,
                              &options.anchors));
    RT_TRY(rt_read_forced_view(context, &options, options.rate > 0 ? options.rate : source->rate,
                               &(rt_view){0}));
    RT_TRY(rt_summarise_source(context, source, &options, &table));
    table.categories = categories;
    table.last_axis = last_axis_of(source);
    status = fit_table(context, &table, &options, model);
cleanup:
    rt_table_summary_free(&table);
    retino_source_free(categorised);
    rt_arena_free(&arena);
    return status;
}
