#include "layout/methods/by_group.h"

#include "layout/columns/group_moments.h"
#include "layout/geometry/place_columns.h"
#include "layout/methods/by_column.h"

#include <string.h>

static retino_status sum_groups(retino_context *context, rt_arena *arena,
                                const rt_layout_problem *problem, const int32_t *group_of,
                                int32_t groups, const bool *counts, retino_moments **moments) {
    const rt_correlations *varying = &problem->varying.columns;
    int32_t *group = RT_NEW(context, arena, int32_t, varying->count);
    float *weight = RT_NEW(context, arena, float, varying->count);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < varying->count; i++) {
        group[i] = group_of[varying->column[i]];
        if (!counts || counts[varying->column[i]])
            weight[i] = problem->is_flipped[i] ? -1 : 1;
    }
    return rt_group_moments(context, varying, group, weight, groups, moments);
}

/* The first anchor in a group speaks for it. */
static retino_status anchor_groups(retino_context *context, rt_arena *arena,
                                   const rt_layout_problem *problem, const int32_t *group_of,
                                   int32_t groups, retino_places *out) {
    const retino_places *given = problem->options->anchors;
    const retino_moments *moments = problem->varying.columns.moments;
    int32_t *column_of;
    bool *is_anchored = RT_NEW(context, arena, bool, groups);
    *out = *given;
    out->list.data = RT_NEW(context, arena, rt_place_record, given->count);
    out->count = 0;
    out->has_numbers = true;
    RT_CHECK(rt_identify_columns(
        context, arena, given,
        (rt_column_list){moments->columns, moments->column_names, "the table"}, &column_of));
    for (int32_t i = 0; i < given->count; i++) {
        if (column_of[i] < 0 || is_anchored[group_of[column_of[i]]])
            continue;
        is_anchored[group_of[column_of[i]]] = true;
        rt_place_record *entry = rt_record_at(out, out->count++);
        *entry = *rt_record_at(given, i);
        entry->name = NULL;
        entry->number = group_of[column_of[i]];
    }
    return RETINO_OK;
}

/* A row per column, from an array with a row per group. NULL gives NULL. */
static void *spread(retino_context *context, rt_arena *arena, const void *of_groups,
                    size_t row_size, const int32_t *group_of, int64_t columns) {
    char *rows = of_groups ? rt_allocate(context, arena, columns, 1, row_size) : NULL;
    for (int64_t column = 0; rows && column < columns; column++)
        memcpy(rows + (size_t)column * row_size,
               (const char *)of_groups + (size_t)group_of[column] * row_size, row_size);
    return rows;
}

/* Edges between groups name no columns, so they go. */
static retino_status spread_layout(retino_context *context, rt_arena *arena,
                                   const int32_t *group_of, int64_t columns, rt_layout *layout) {
    size_t axes = (size_t)layout->axes;
    layout->columns = columns;
    layout->status = spread(context, arena, layout->status, 1, group_of, columns);
    layout->confidence =
        spread(context, arena, layout->confidence, sizeof(double), group_of, columns);
    layout->cells =
        spread(context, arena, layout->cells, axes * sizeof(int32_t), group_of, columns);
    layout->positions =
        spread(context, arena, layout->positions, axes * sizeof(double), group_of, columns);
    layout->places =
        spread(context, arena, layout->places, axes * sizeof(double), group_of, columns);
    layout->site = spread(context, arena, layout->site, sizeof(int32_t), group_of, columns);
    layout->shank = spread(context, arena, layout->shank, sizeof(int32_t), group_of, columns);
    layout->edges = NULL;
    return arena->status;
}

retino_status rt_lay_out_by_group(retino_context *context, rt_arena *arena,
                                  const rt_layout_problem *problem, const int32_t *group_of,
                                  int32_t groups, const bool *counts, const retino_moments *frames,
                                  rt_layout *layout) {
    retino_status status;
    const rt_correlations *varying = &problem->varying.columns;
    retino_moments *moments = NULL;
    retino_places anchors;
    retino_layout_options options = *problem->options;
    rt_correlations correlations;
    rt_layout_problem of_groups = {.options = &options};
    options.remove_common = false;
    if (options.anchors) {
        RT_TRY(anchor_groups(context, arena, problem, group_of, groups, &anchors));
        options.anchors = &anchors;
    }
    RT_TRY(sum_groups(context, arena, problem, group_of, groups, counts, &moments));
    of_groups.frames = frames || !problem->frames ? frames : moments;
    RT_TRY(rt_correlate_varying(context, arena, moments, &correlations));
    /* Sums are no surer than the gapped columns in them. */
    correlations.shared_rows = fmin(correlations.shared_rows, varying->shared_rows);
    RT_TRY(rt_build_partner_graph(context, arena, &correlations,
                                  rt_partners_by_column(&options, groups), &of_groups.varying));
    RT_TRY(rt_lay_out_by_column(context, arena, &of_groups, layout));
    status = spread_layout(context, arena, group_of, varying->moments->columns, layout);
cleanup:
    retino_moments_free(moments);
    return status;
}
