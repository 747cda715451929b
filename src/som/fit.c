/* Trains a map on one machine. */
#include "core/labels.h"
#include "core/matching/model_input.h"
#include "core/shape.h"
#include "core/sources/cached_source.h"
#include "som/clusters.h"
#include "som/supervision.h"
#include "som/training.h"
#include "stats/spoilt/spoilt.h"

#include <string.h>

#define MOST_NAMED_ROWS 10000

retino_status retino_som_moments_new(retino_context *context, const retino_som_options *given,
                                     retino_moments **moments) {
    retino_som_options options;
    *moments = NULL;
    RT_CHECK(rt_adopt_som_options(context, given, &options));
    RT_CHECK(retino_moments_new(context, options.seed, moments));
    (*moments)->is_only_sample = options.scale != RETINO_SCALE_STANDARD;
    return RETINO_OK;
}

/* The rows of a fit, and what it has learnt of them before the training. */
typedef struct training_rows {
    retino_source *cached, *blanked, *transformed;
    rt_arena arena;
    rt_targets targets;
} training_rows;

static rt_transform transform_of(const retino_som_options *options) {
    return (rt_transform){options->arcsinh, options->metric != 0};
}

/* Gives the source to train on, which has gaps for any fill values, and is transformed. */
static retino_status start_map(retino_context *context, training_rows *rows,
                               const retino_som_options *options, retino_source **source,
                               retino_model **model) {
    retino_status status;
    retino_moments *moments;
    rt_spoilt spoilt = {.source = *source = rows->cached};
    RT_CHECK(retino_som_moments_new(context, options, &moments));
    RT_TRY(retino_moments_add(context, moments, *source, 0));
    spoilt.moments = moments;
    RT_TRY(rt_examine_outliers(context, &spoilt));
    if (spoilt.found.fills > 0) {
        RT_TRY(retino_source_rewind(context, *source));
        RT_TRY(retino_source_with_missing(context, *source, &spoilt.fences.fills, &rows->blanked));
        *source = rows->blanked;
    }
    RT_TRY(retino_source_rewind(context, *source));
    RT_TRY(rt_transform_rows(context, *source, transform_of(options), &rows->transformed));
    *source = rows->transformed ? rows->transformed : *source;
    if (*source != rows->cached) {
        retino_moments_free(moments);
        RT_TRY(retino_som_moments_new(context, options, &moments));
        RT_TRY(retino_moments_add(context, moments, *source, 0));
    }
    RT_TRY(rt_start_map(context, moments, options, model));
    rt_store_column_choice(context, *model, &rows->cached->choice, moments->columns);
    status = (*model)->arena.status;
cleanup:
    rt_arena_free(&spoilt.arena);
    retino_moments_free(moments);
    return status;
}

static retino_status run_online(retino_context *context, retino_source *source,
                                const retino_som_options *options, retino_model **model) {
    rt_map map;
    retino_model *next;
    RT_CHECK(retino_source_rewind(context, source));
    RT_CHECK(rt_map_advance(context, *model, options->epochs, &next, &map));
    retino_model_free(*model);
    *model = next;
    return rt_train_online(context, &map, source, options);
}

/* Runs the epochs that are left, or else the last pass, which measures the map. */
static retino_status run_passes(retino_context *context, retino_source *source, bool is_last,
                                retino_model **model) {
    retino_status status;
    rt_arena arena = {0};
    int64_t count = retino_som_sums_count(*model);
    double *sums = RT_NEW(context, &arena, double, count);
    retino_source *sample = NULL;
    RT_TRY(arena.status);
    RT_TRY(rt_read_sample(context, &arena, *model, source, &sample));
    while (is_last ? !rt_model_has(*model, "hits")
                   : retino_model_number(*model, "epoch") < retino_model_number(*model, "epochs")) {
        retino_model *next;
        memset(sums, 0, sizeof(double) * (size_t)count);
        retino_source *rows = sample && retino_som_sample(*model, NULL) > 0 ? sample : source;
        RT_TRY(retino_source_rewind(context, rows));
        RT_TRY(retino_som_add(context, *model, rows, sums));
        RT_TRY(retino_som_step(context, *model, sums, &next));
        retino_model_free(*model);
        *model = next;
    }
cleanup:
    retino_source_free(sample);
    rt_arena_free(&arena);
    return status;
}

static retino_status train(retino_context *context, retino_source *source,
                           const retino_som_options *options, retino_model **model) {
    return options->online ? run_online(context, source, options, model)
                           : run_passes(context, source, false, model);
}

static retino_status train_with_targets(retino_context *context, retino_source *source,
                                        const rt_targets *targets,
                                        const retino_som_options *options, retino_model **model) {
    retino_status status;
    retino_model *wide = NULL, *next;
    retino_source *joined = NULL;
    rt_map map, wide_map;
    RT_TRY(rt_join_targets(context, *model, source, targets, options->supervision, &wide, &joined));
    RT_TRY(train(context, joined, options, &wide));
    RT_TRY(rt_map_open(context, wide, &wide_map));
    RT_TRY(rt_map_advance(context, *model, options->epochs, &next, &map));
    rt_drop_targets(&wide_map, &map);
    rt_model_add_real(context, next, "supervision", options->supervision);
    retino_model_free(*model);
    *model = next;
    status = next->arena.status;
cleanup:
    retino_source_free(joined);
    retino_model_free(wide);
    return status;
}

/* A codebook that was saved as H x W x columns says the map's shape. */
static retino_status check_options(retino_context *context, retino_som_options *options) {
    const retino_source *start = options->start;
    if (options->supervision > 0 && !options->classes && !options->targets)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--supervision needs --classes or --targets");
    if (!start || options->shape.axes)
        return RETINO_OK;
    if (start->row_shape.axes != 2 || start->rows < 1)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "%s does not say how its units lie; give --shape, or H x W x columns",
                       start->name);
    options->shape = rt_shape_2d(start->rows, start->row_shape.extent[0]);
    return RETINO_OK;
}

/* So that a figure can write the rows' names on their units. */
static retino_status keep_named_rows(retino_context *context, retino_source *source,
                                     retino_model *model) {
    retino_status status;
    retino_source *units = NULL;
    rt_table table = {0};
    RT_TRY(retino_source_rewind(context, source));
    RT_TRY(rt_assign_units(context, model, source, RT_UNIT_ALONE, &units));
    RT_TRY(rt_table_read(context, units, &table));
    rt_model_add_copy(context, model, "row_units", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                      rt_shape_2d(table.rows, 3), table.values.data);
    rt_model_add_labels(context, model, source->label_names, source->label_count, table.labels.data,
                        table.rows);
cleanup:
    rt_table_free(&table);
    retino_source_free(units);
    return status;
}

/* Under a budget that the caller set, the kept rows get what the start and the training leave. */
static double room_for_rows(const retino_context *context, const retino_source *input,
                            const retino_som_options *options) {
    double budget = (double)context->memory_budget, columns = (double)input->columns;
    if (!context->is_budget_set)
        return budget;
    double row_bytes = (double)rt_source_row_bytes(input);
    double units = options->shape.axes ? (double)rt_shape_size(&options->shape)
                                       : rt_default_units(input->rows < 0 ? budget / row_bytes
                                                                          : (double)input->rows);
    double start = RT_SAMPLE_ROWS * (1.5 * row_bytes + sizeof(double) * columns);
    if (options->scale == RETINO_SCALE_STANDARD)
        start += 2 * sizeof(double) * columns * columns;
    double left = rt_memory_limit(context) - fmax(start, RT_BYTES_PER_WEIGHT * units * columns);
    /* Online training holds a second copy. */
    return fmin(budget, options->online ? left / 2 : left);
}

retino_status retino_som_fit(retino_context *context, retino_source *input,
                             const retino_som_options *given, retino_model **out) {
    retino_status status;
    retino_som_options options;
    training_rows rows = {0};
    retino_source *source;
    retino_model *model = NULL;
    RT_TRY(rt_adopt_som_options(context, given, &options));
    RT_TRY(check_options(context, &options));
    RT_TRY(rt_cached_source(context, input, room_for_rows(context, input, &options), &rows.cached));
    RT_TRY(start_map(context, &rows, &options, &source, &model));
    int64_t count = (int64_t)retino_model_number(model, "rows");
    if (options.start)
        RT_TRY(rt_take_start(context, options.start, model));
    RT_TRY(rt_read_targets(context, &rows.arena, source, count, &options, &rows.targets));
    RT_TRY(options.supervision > 0
               ? train_with_targets(context, source, &rows.targets, &options, &model)
               : train(context, source, &options, &model));
    RT_TRY(run_passes(context, source, true, &model));
    if (rows.targets.width > 0)
        RT_TRY(rt_label_units(context, source, &rows.targets, model));
    RT_TRY(rt_add_medians(context, source, model));
    if (source->label_count > 0 && source->position <= MOST_NAMED_ROWS)
        RT_TRY(keep_named_rows(context, source, model));
    /* Only now, as the steps above are given rows that are transformed already. */
    rt_store_transform(context, model, transform_of(&options));
cleanup:
    retino_source_free(rows.transformed);
    retino_source_free(rows.blanked);
    retino_source_free(rows.cached);
    rt_arena_free(&rows.arena);
    return rt_model_deliver(status, model, out);
}
