#include "layout/group_fit.h"

#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"

#include <string.h>

static retino_status average_groups(retino_context *context, rt_fit *fit, const int32_t *group_of,
                                    int64_t groups, const bool *counts, retino_source **source) {
    const retino_moments *moments = fit->moments;
    const rt_correlations *varying = &fit->correlations;
    int64_t rows = RT_MIN(moments->sample.count, RT_SAMPLE_ROWS);
    const void **sample = rt_row_sample_rows(context, &fit->arena, &moments->sample);
    double *line = RT_NEW(context, &fit->arena, double, moments->columns);
    float *table = RT_NEW_2D(context, &fit->arena, float, rows, groups);
    RT_CHECK(fit->arena.status);
    for (int64_t row = 0; row < rows; row++) {
        rt_to_doubles(moments->type, sample[row], moments->columns, line);
        for (int32_t i = 0; i < varying->count; i++) {
            int32_t column = varying->column[i];
            float value = !counts || counts[column] ? rt_standardise(varying, i, line) : 0;
            table[row * groups + group_of[column]] += fit->is_flipped[i] ? -value : value;
        }
    }
    RT_CHECK(retino_source_from_memory(context, table, RETINO_FLOAT32, rows, groups, source));
    (*source)->name = moments->name;
    return RETINO_OK;
}

/* The first anchor in a group speaks for it. */
static retino_status anchor_groups(retino_context *context, rt_fit *fit, const int32_t *group_of,
                                   int32_t groups, retino_places *out) {
    const retino_places *given = fit->options->anchors;
    const retino_moments *moments = fit->moments;
    int32_t *column_of;
    bool *is_anchored = RT_NEW(context, &fit->arena, bool, groups);
    *out = *given;
    out->list.data = RT_NEW(context, &fit->arena, rt_listed, given->count);
    out->count = 0;
    out->has_numbers = true;
    RT_CHECK(rt_identify_columns(
        context, &fit->arena, given,
        (rt_column_list){moments->columns, moments->column_names, "the table"}, &column_of));
    for (int32_t i = 0; i < given->count; i++) {
        if (column_of[i] < 0 || is_anchored[group_of[column_of[i]]])
            continue;
        is_anchored[group_of[column_of[i]]] = true;
        rt_listed *entry = rt_listed_at(out, out->count++);
        *entry = *rt_listed_at(given, i);
        entry->name = NULL;
        entry->number = group_of[column_of[i]];
    }
    return RETINO_OK;
}

static void copy_place(rt_layout *layout, int64_t column, const rt_layout *groups, int64_t group) {
    int64_t axes = layout->axes;
    layout->status[column] = groups->status[group];
    layout->confidence[column] = groups->confidence[group];
    for (int axis = 0; axis < axes; axis++) {
        layout->cells[column * axes + axis] = groups->cells[group * axes + axis];
        layout->places[column * axes + axis] = groups->places[group * axes + axis];
        layout->positions[column * axes + axis] = groups->positions[group * axes + axis];
    }
}

static void copy_facts(retino_context *context, const retino_model *from, rt_fit *fit,
                       const int32_t *group_of) {
    static const char *const verdict[] = {
        "structure", "dimension", "eigenvalues", "eigenvalue_ratios",
        "effort",    "agreement", "advice",      "symmetries",
        "lattice",   "sites",     "spacing",     "units"};
    static const char *const per_column[] = {"site", "shank"};
    for (const rt_entry *entry = from->entries; entry < from->entries + from->count; entry++)
        for (int i = 0; i < RT_COUNT_OF(verdict); i++)
            if (strcmp(entry->name, verdict[i]) == 0)
                rt_model_add_copy(context, fit->model, entry->name, entry->form, entry->type,
                                  entry->shape, entry->data);
    for (int i = 0; i < RT_COUNT_OF(per_column); i++) {
        const int32_t *values = retino_model_array(from, per_column[i], NULL, NULL);
        int32_t *copy = values ? rt_model_add(context, fit->model, per_column[i], RT_ENTRY_ARRAY,
                                              RETINO_INT32, rt_shape_1d(fit->layout.columns))
                               : NULL;
        for (int64_t column = 0; copy && column < fit->layout.columns; column++)
            copy[column] = values[group_of[column]];
    }
}

retino_status rt_fit_groups(retino_context *context, rt_fit *fit, const int32_t *group_of,
                            int32_t groups, const bool *counts) {
    retino_status status;
    retino_source *means = NULL;
    retino_model *model = NULL;
    retino_places anchors;
    rt_layout placed;
    retino_layout_options options = *fit->options;
    options.share = options.flip = options.scale = options.remove_common = options.remove_drift = 0;
    options.channels = 1;
    if (options.anchors) {
        RT_TRY(anchor_groups(context, fit, group_of, groups, &anchors));
        options.anchors = &anchors;
    }
    RT_TRY(average_groups(context, fit, group_of, groups, counts, &means));
    RT_TRY(retino_layout_fit(context, means, &options, &model));
    RT_TRY(rt_layout_open(context, model, &placed));
    RT_TRY(rt_begin_layout(context, fit, &placed.shape));
    for (int64_t column = 0; column < fit->layout.columns; column++)
        copy_place(&fit->layout, column, &placed, group_of[column]);
    copy_facts(context, model, fit, group_of);
cleanup:
    retino_model_free(model);
    retino_source_free(means);
    return status;
}
