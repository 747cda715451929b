/* More columns than cells: related columns are grouped, and the groups' means get the cells. */
#include "core/shape.h"
#include "core/types.h"
#include "layout/groups.h"
#include "layout/methods.h"

#include <string.h>

static retino_status average_groups(retino_context *context, rt_fit *fit, const int32_t *group_of,
                                    int64_t groups, retino_source **source) {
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
            float value = rt_standardise(varying, i, line);
            table[row * groups + group_of[i]] += fit->is_flipped[i] ? -value : value;
        }
    }
    return retino_source_from_memory(context, table, RETINO_FLOAT32, rows, groups, source);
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

static void copy_verdict(retino_context *context, const retino_model *from, retino_model *to) {
    static const char *const names[] = {"structure",         "dimension", "eigenvalues", "effort",
                                        "eigenvalue_ratios", "agreement", "advice"};
    for (const rt_entry *entry = from->entries; entry < from->entries + from->count; entry++)
        for (int i = 0; i < RT_COUNT_OF(names); i++)
            if (strcmp(entry->name, names[i]) == 0)
                rt_model_add_copy(context, to, entry->name, entry->form, entry->type, entry->shape,
                                  entry->data);
}

retino_status rt_fit_shared_cells(retino_context *context, rt_fit *fit) {
    retino_status status;
    retino_source *means = NULL;
    retino_model *model = NULL;
    const rt_correlations *varying = &fit->correlations;
    rt_layout *layout = &fit->layout, placed;
    layout->shape = fit->options->shape;

    /* Constant columns get the last group to themselves, so that they dilute no other. */
    int64_t cells = rt_shape_size(&layout->shape);
    bool has_constant_group = varying->count < layout->columns && cells > 1;
    int32_t wanted = (int32_t)RT_MIN(cells - has_constant_group, varying->count);
    int32_t *group_of = RT_NEW(context, &fit->arena, int32_t, varying->count);
    RT_TRY(fit->arena.status);
    RT_TRY(rt_group_columns(context, varying, fit->is_flipped, wanted, group_of));
    RT_TRY(average_groups(context, fit, group_of, wanted + has_constant_group, &means));

    retino_layout_options options = *fit->options;
    options.share = options.flip = options.scale = 0;
    RT_TRY(retino_layout_fit(context, means, &options, &model));
    RT_TRY(rt_layout_open(context, model, &placed));
    for (int64_t column = 0; column < layout->columns; column++) {
        copy_place(layout, column, &placed, placed.columns - 1);
        layout->status[column] = RETINO_COLUMN_CONSTANT;
    }
    for (int32_t i = 0; i < varying->count; i++)
        copy_place(layout, varying->column[i], &placed, group_of[i]);
    copy_verdict(context, model, fit->model);
    rt_model_add_integer(context, fit->model, "shares_cells", 1);
cleanup:
    retino_model_free(model);
    retino_source_free(means);
    return status;
}
