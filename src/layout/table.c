#include "layout/table.h"

#include "core/matching/model_input.h"
#include "layout/columns/cleaning.h"
#include "layout/columns/stretches.h"
#include "layout/model/layout_model.h"
#include "stats/spoilt/screen.h"

static retino_status describe_moments(retino_context *context, const retino_moments *moments,
                                      rt_table_summary *table) {
    const rt_correlations *varying = &table->varying;
    RT_CHECK(rt_correlate_varying(context, &table->arena, moments, &table->varying));
    if (varying->rows < moments->rows)
        rt_note(context, RETINO_NOTE,
                "the memory budget holds a sample of %" PRId64 " of the %" PRId64
                " rows; raise --memory to use more",
                varying->rows, moments->rows);
    table->values = RT_NEW(context, &table->arena, rt_column_values, moments->columns);
    RT_CHECK(table->arena.status);
    for (int64_t column = 0; column < moments->columns; column++) {
        double low = moments->minimum[column], high = moments->maximum[column];
        table->values[column] = (rt_column_values){low, high, low > high ? 0 : low};
    }
    for (int32_t i = 0; i < varying->count; i++) {
        table->values[varying->column[i]].mean = varying->mean[i];
        table->values[varying->column[i]].deviation = varying->deviation[i];
    }
    return RETINO_OK;
}

/* Scales and pictures are for the rows as they come, not as they were cleaned. */
static void take_raw_values(const rt_raw_column *raw, int64_t columns, rt_column_values *values) {
    for (int64_t column = 0; column < columns; column++, raw++)
        values[column] = (rt_column_values){raw->minimum, raw->maximum, raw->mean,
                                            sqrt(raw->squares / fmax(raw->count, 1))};
}

bool rt_chooses_view(const retino_layout_options *options) {
    return options->views == RETINO_VIEWS_AUTO && options->method == RETINO_LAYOUT_GRID &&
           options->effort != RETINO_EFFORT_QUICK && options->channels == 1 && !options->share;
}

/* Adds the rows to the table's moments. Where `spoilt` then finds values to leave out, this stops
 * short and gives `screened`, the rows to summarise instead. Without that it does not look. It also
 * stops short at a gap on the sparse route. */
static retino_status summarise_rows(retino_context *context, retino_source *source,
                                    const retino_layout_options *options, rt_spoilt *spoilt,
                                    retino_source **screened, rt_table_summary *table) {
    retino_status status;
    retino_source *cleaned = NULL, *sampled = NULL;
    if (options->remove_common || options->remove_drift)
        RT_TRY(rt_cleaned_source(context, source, options, &cleaned));
    retino_source *rows = cleaned ? cleaned : source;
    bool is_in_order = screened || !spoilt->is_partial;
    if (is_in_order && (rt_chooses_view(options) || options->band_low > 0 ||
                        options->band_high > 0 || options->log_values))
        RT_TRY(rt_sampling_source(context, rows, &table->stretches, &sampled));
    retino_moments *moments = table->own_moments;
    retino_moments_set_min_shared(moments, options->min_shared);
    moments->may_be_sparse = !table->has_gaps;
    RT_TRY(retino_moments_add(context, moments, sampled ? sampled : rows, source->position));
    RT_TRY(retino_moments_set_missing(context, moments, source->missing));
    table->has_gaps |= moments->has_gaps;
    if (moments->sparse && moments->has_gaps)
        goto cleanup;
    if (screened) {
        bool needs_rows =
            cleaned || options->band_low > 0 || options->band_high > 0 || options->log_values;
        RT_TRY(rt_screen_for_fit(context, spoilt, needs_rows, screened));
        if (*screened)
            goto cleanup;
    }
    RT_TRY(describe_moments(context, moments, table));
    if (cleaned)
        take_raw_values(rt_raw_columns(cleaned), moments->columns, table->values);
    /* With gaps they still tell how many rows each pair shares. */
    if (!moments->has_gaps)
        rt_moments_drop_products(moments);
cleanup:
    retino_source_free(sampled);
    retino_source_free(cleaned);
    return status;
}

static retino_status summarise_once(retino_context *context, retino_source *source,
                                    const retino_layout_options *options, rt_table_summary *table) {
    retino_status status;
    retino_source *stretched = NULL, *watched = NULL, *screened = NULL;
    rt_table_summary first = {0};
    rt_spoilt spoilt = {0};
    table->rate = source->rate;
    table->choice = source->choice;
    RT_TRY(retino_moments_new(context, options->seed, &table->own_moments));
    RT_TRY(rt_stretched_source(context, source, options, table->own_moments, &stretched));
    if (stretched)
        stretched->missing = source->missing;
    source = stretched ? stretched : source;
    spoilt =
        (rt_spoilt){.moments = table->own_moments, .source = source, .first_row = source->position};
    /* Cleaning smears a spoilt value over its window, so it must be seen before that. */
    if (options->remove_common || options->remove_drift)
        RT_TRY(rt_watched_source(context, source, options->seed, &watched, &spoilt.moments));
    RT_TRY(summarise_rows(context, watched ? watched : source, options, &spoilt, &screened, table));
    if (screened) {
        first = *table;
        *table = (rt_table_summary){.choice = first.choice, .rate = first.rate, .has_gaps = true};
        if (!stretched)
            rt_moments_drop_products(first.own_moments);
        RT_TRY(retino_moments_new(context, options->seed, &table->own_moments));
        status = summarise_rows(context, screened, options, &spoilt, NULL, table);
    }
cleanup:
    retino_source_free(screened);
    retino_source_free(watched);
    retino_source_free(stretched);
    rt_table_summary_free(&first);
    rt_arena_free(&spoilt.arena);
    return status;
}

retino_status rt_summarise_source(retino_context *context, retino_source *source,
                                  const retino_layout_options *options, rt_table_summary *table) {
    int64_t first_row = source->position;
    RT_CHECK(summarise_once(context, source, options, table));
    if (!table->own_moments->sparse || !table->has_gaps)
        return RETINO_OK;

    rt_table_summary_free(table);
    *table = (rt_table_summary){.has_gaps = true};
    retino_status status = rt_source_seek(context, source, first_row);
    if (status == RETINO_IO_ERROR)
        rt_prefix_message(
            context, "a table of mostly zeros has a missing value, and needs a second reading");
    RT_CHECK(status);
    return summarise_once(context, source, options, table);
}

retino_status rt_summarise_moments(retino_context *context, const retino_moments *moments,
                                   rt_table_summary *table) {
    retino_status status;
    rt_spoilt spoilt = {.moments = moments};
    retino_source *screened = NULL;
    RT_TRY(rt_screen_for_fit(context, &spoilt, false, &screened));
    if (screened) {
        RT_TRY(retino_moments_new(context, moments->seed, &table->own_moments));
        retino_moments_set_min_shared(table->own_moments, moments->min_shared);
        RT_TRY(retino_moments_add(context, table->own_moments, screened, 0));
    }
    status = describe_moments(context, screened ? table->own_moments : moments, table);
cleanup:
    retino_source_free(screened);
    rt_arena_free(&spoilt.arena);
    return status;
}

void rt_table_summary_free(rt_table_summary *table) {
    rt_buffer_free(&table->stretches.rows);
    retino_moments_free(table->own_moments);
    rt_arena_free(&table->arena);
}

retino_status rt_finish_layout(retino_context *context, rt_arena *arena,
                               const rt_table_summary *table, const retino_layout_options *options,
                               rt_layout layout, retino_model *model) {
    const retino_moments *moments = table->varying.moments;
    rt_layout_settings *settings = &layout.settings;
    settings->method = (retino_layout_method)options->method;
    settings->effort = (retino_effort)options->effort;
    settings->scale = (retino_scale)options->scale;
    settings->seed = options->seed;
    settings->gamma = options->gamma;
    settings->radius = options->radius;
    settings->removes_common = options->remove_common;
    settings->drift_rows = options->remove_drift ? options->drift_rows : 0;
    settings->modules = options->modules;
    layout.categories = table->categories;
    layout.rows = moments->rows;
    layout.input_column = table->choice.numbers;
    layout.input_columns = table->choice.input_columns;
    layout.column_names = moments->column_names;
    for (int64_t column = 0; column < layout.columns; column++)
        if (table->values[column].minimum > table->values[column].maximum)
            layout.status[column] = RETINO_COLUMN_MISSING;
    RT_CHECK(rt_set_value_scale(context, arena, options, moments, table->values, &layout));
    rt_store_missing(context, model, moments->missing, layout.columns);
    return rt_layout_store(context, &layout, model);
}
