/* From a source or its moments to a layout model. */
#include "core/shape.h"
#include "core/source.h"
#include "layout/cleaning.h"
#include "layout/groups.h"
#include "layout/lattice.h"
#include "layout/methods.h"
#include "layout/options.h"

static retino_status check_shape(retino_context *context, const retino_layout_options *options,
                                 const char *name, int64_t columns) {
    const retino_shape *shape = &options->shape;
    if (columns % options->channels)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " columns, which is no multiple of --channels %" PRId64,
                       name, columns, options->channels);
    const char *noun = options->channels > 1 ? "groups of channels" : "columns";
    columns /= options->channels;
    if (options->sites && options->sites->count < columns)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64
                       " %s, more than the %d sites of %s; --drop leaves out columns",
                       name, columns, noun, options->sites->count, options->sites->name);
    if (options->method != RETINO_LAYOUT_GRID || shape->axes == 0)
        return RETINO_OK;
    if (shape->axes > RT_LATTICE_AXES)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--method grid takes a shape of at most %d axes",
                       RT_LATTICE_AXES);
    retino_shape enough = rt_near_square(columns);
    if (rt_shape_size(shape) < columns && !options->share)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s has %" PRId64 " %s, more than the %" PRId64 " cells of --shape %s; "
            "give a larger shape, such as %s, or --share, which lets related columns share a cell",
            name, columns, noun, rt_shape_size(shape), rt_shape_format(shape).text,
            rt_shape_format(&enough).text);
    return RETINO_OK;
}

static retino_status correlate_varying_columns(retino_context *context, rt_fit *fit) {
    const retino_moments *moments = fit->moments;
    if (moments->rows < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " row%s; columns are placed by how they vary from row to "
                       "row, which takes at least 2 and works well from about 50",
                       moments->name, moments->rows, rt_plural(moments->rows));
    int32_t count, *columns = RT_NEW(context, &fit->arena, int32_t, moments->columns);
    RT_CHECK(fit->arena.status);
    RT_CHECK(rt_varying_columns(context, moments, columns, &count));
    if (count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: every column is constant or empty, so nothing tells where they lie",
                       moments->name);
    RT_CHECK(rt_correlate(context, &fit->arena, moments, columns, count, &fit->correlations));
    if (fit->correlations.rows < moments->rows)
        rt_note(context, RETINO_NOTE,
                "the memory budget holds a sample of %" PRId64 " of the %" PRId64
                " rows; raise --memory to use more",
                fit->correlations.rows, moments->rows);
    return RETINO_OK;
}

static retino_status place_columns(retino_context *context, rt_fit *fit) {
    const retino_layout_options *options = fit->options;
    fit->is_flipped = RT_NEW(context, &fit->arena, bool, fit->correlations.count);
    RT_CHECK(fit->arena.status);
    if (options->flip)
        RT_CHECK(rt_choose_flips(context, &fit->correlations, fit->is_flipped));
    if (fit->map)
        return rt_check_map(context, fit);
    if (options->channels > 1)
        return rt_fit_channels(context, fit);
    if (options->method == RETINO_LAYOUT_FREE)
        return rt_fit_free(context, fit);
    if (options->method != RETINO_LAYOUT_GRID)
        return rt_fit_published(context, fit);
    bool is_crowded = options->shape.axes && rt_shape_size(&options->shape) < fit->moments->columns;
    return is_crowded ? rt_fit_shared_cells(context, fit) : rt_fit_grid(context, fit);
}

static void add_column_facts(retino_context *context, const rt_fit *fit) {
    const retino_moments *moments = fit->moments;
    double *mean = rt_model_add(context, fit->model, "mean", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                rt_shape_1d(moments->columns));
    for (int64_t column = 0; mean && column < moments->columns; column++) {
        if (moments->minimum[column] > moments->maximum[column])
            fit->layout.status[column] = RETINO_COLUMN_MISSING;
        else
            mean[column] = moments->minimum[column];
    }
    for (int32_t i = 0; mean && i < fit->correlations.count; i++)
        mean[fit->correlations.column[i]] = fit->correlations.mean[i];
}

static void add_facts(retino_context *context, const rt_fit *fit) {
    retino_model *model = fit->model;
    const retino_shape *shape = &fit->layout.shape;
    rt_model_add_list(context, model, "shape", RETINO_INT64, shape->extent, shape->axes);
    rt_model_add_integer(context, model, "rows", fit->moments->rows);
    rt_model_add_integer(context, model, "columns", fit->moments->columns);
    rt_model_add_integer(context, model, "seed", fit->options->seed);
    rt_model_add_real(context, model, "gamma", fit->options->gamma);
    rt_model_add_real(context, model, "radius", fit->options->radius);
    rt_model_add_text(context, model, "scale", rt_scale_names[fit->options->scale]);
    if (fit->options->remove_common)
        rt_model_add_integer(context, model, "remove_common", 1);
    if (fit->options->remove_drift)
        rt_model_add_integer(context, model, "drift_rows", fit->options->drift_rows);
    add_column_facts(context, fit);
    rt_add_value_scale(context, fit);
    rt_model_add_names(context, model, fit->moments->column_names, fit->moments->columns);
}

/* Scales and pictures are for the rows as they come, not as they were cleaned. */
static void restore_raw_columns(rt_fit *fit, const rt_raw_column *raw) {
    for (int64_t column = 0; column < fit->moments->columns; column++) {
        fit->own_moments->minimum[column] = raw[column].minimum;
        fit->own_moments->maximum[column] = raw[column].maximum;
    }
    for (int32_t i = 0; i < fit->correlations.count; i++) {
        const rt_raw_column *own = &raw[fit->correlations.column[i]];
        fit->correlations.mean[i] = own->mean;
        fit->correlations.deviation[i] = sqrt(own->squares / own->count);
    }
}

/* `fit` comes with its options, moments and any map. `raw` is NULL unless the rows were cleaned. */
static retino_status fit_moments(retino_context *context, rt_fit fit, const rt_raw_column *raw,
                                 retino_model **model) {
    if (!(fit.model = rt_model_new(context)))
        return RETINO_NO_MEMORY;
    retino_status status;
    RT_TRY(correlate_varying_columns(context, &fit));
    RT_TRY(check_shape(context, fit.options, fit.moments->name, fit.moments->columns));
    rt_model_add_text(context, fit.model, "kind", "layout");
    rt_model_add_text(context, fit.model, "method",
                      fit.map ? "check" : rt_layout_method_names[fit.options->method]);
    RT_TRY(place_columns(context, &fit));
    if (raw)
        restore_raw_columns(&fit, raw);
    add_facts(context, &fit);
cleanup:
    rt_arena_free(&fit.arena);
    return rt_model_deliver(status, fit.model, model);
}

retino_status retino_layout_fit_moments(retino_context *context, const retino_moments *moments,
                                        const retino_layout_options *given, retino_model **model) {
    retino_layout_options options;
    *model = NULL;
    RT_CHECK(rt_adopt_layout_options(context, given, &options));
    if (options.remove_common || options.remove_drift)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "--remove-common and --remove-drift work on rows in their order, so they need "
            "a fit that reads them all");
    return fit_moments(context, (rt_fit){.options = &options, .moments = moments}, NULL, model);
}

retino_status rt_fit_source(retino_context *context, retino_source *source,
                            const retino_layout_options *given, const retino_places *map,
                            retino_model **model) {
    retino_status status;
    retino_layout_options options;
    retino_moments *moments = NULL;
    retino_source *cleaned = NULL;
    *model = NULL;
    RT_TRY(rt_adopt_layout_options(context, given, &options));
    RT_TRY(check_shape(context, &options, source->name, source->columns));
    if (options.remove_common || options.remove_drift)
        RT_TRY(rt_cleaned_source(context, source, &options, &cleaned));
    RT_TRY(retino_moments_new(context, options.seed, &moments));
    retino_moments_set_min_shared(moments, options.min_shared);
    RT_TRY(retino_moments_add(context, moments, cleaned ? cleaned : source, source->position));
    status = fit_moments(context, (rt_fit){&options, map, moments, moments},
                         cleaned ? rt_raw_columns(cleaned) : NULL, model);
cleanup:
    retino_moments_free(moments);
    retino_source_free(cleaned);
    return status;
}

retino_status retino_layout_fit(retino_context *context, retino_source *source,
                                const retino_layout_options *options, retino_model **model) {
    return rt_fit_source(context, source, options, NULL, model);
}
