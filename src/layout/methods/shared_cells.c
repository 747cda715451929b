/* More columns than cells: related columns are grouped, and the groups' means get the cells. */
#include "core/shape.h"
#include "layout/columns/groups.h"
#include "layout/methods/by_group.h"

retino_status rt_lay_out_shared_cells(retino_context *context, rt_arena *arena,
                                      const rt_layout_problem *problem, rt_layout *layout) {
    const rt_correlations *varying = &problem->varying.columns;
    int64_t columns = varying->moments->columns, cells = rt_shape_size(&problem->options->shape);
    /* Constant columns get the last group to themselves, so that they dilute no other. */
    bool has_constant_group = varying->count < columns && cells > 1;
    int32_t wanted = (int32_t)RT_MIN(cells - has_constant_group, varying->count);
    int32_t groups = wanted + has_constant_group;
    int32_t *varying_group = RT_NEW(context, arena, int32_t, varying->count);
    int32_t *group_of = RT_NEW(context, arena, int32_t, columns);
    const int32_t *index = rt_index_columns(context, arena, varying);
    RT_CHECK(arena->status);
    RT_CHECK(
        rt_group_columns(context, &problem->varying, problem->is_flipped, wanted, varying_group));
    for (int64_t column = 0; column < columns; column++)
        group_of[column] = index[column] < 0 ? groups - 1 : varying_group[index[column]];
    RT_CHECK(rt_lay_out_by_group(context, arena, problem, group_of, groups, NULL, NULL, layout));
    for (int64_t column = 0; column < columns; column++)
        if (index[column] < 0)
            layout->status[column] = RETINO_COLUMN_CONSTANT;
    layout->cell_use = RT_SHARED_CELLS;
    return RETINO_OK;
}
