/* More columns than cells: related columns are grouped, and the groups' means get the cells. */
#include "core/shape.h"
#include "layout/group_fit.h"
#include "layout/groups.h"
#include "layout/live.h"

retino_status rt_fit_shared_cells(retino_context *context, rt_fit *fit) {
    const rt_correlations *varying = &fit->correlations;
    int64_t columns = fit->moments->columns, cells = rt_shape_size(&fit->options->shape);
    /* Constant columns get the last group to themselves, so that they dilute no other. */
    bool has_constant_group = varying->count < columns && cells > 1;
    int32_t wanted = (int32_t)RT_MIN(cells - has_constant_group, varying->count);
    int32_t groups = wanted + has_constant_group;
    int32_t *varying_group = RT_NEW(context, &fit->arena, int32_t, varying->count);
    int32_t *group_of = RT_NEW(context, &fit->arena, int32_t, columns);
    const int32_t *index = rt_index_among(context, fit, varying);
    RT_CHECK(fit->arena.status);
    RT_CHECK(rt_group_columns(context, varying, fit->is_flipped, wanted, varying_group));
    for (int64_t column = 0; column < columns; column++)
        group_of[column] = index[column] < 0 ? groups - 1 : varying_group[index[column]];
    RT_CHECK(rt_fit_groups(context, fit, group_of, groups, NULL));
    for (int64_t column = 0; column < columns; column++)
        if (index[column] < 0)
            fit->layout.status[column] = RETINO_COLUMN_CONSTANT;
    rt_model_add_integer(context, fit->model, "shares_cells", 1);
    return RETINO_OK;
}
