#include "layout/topology/sheet.h"

#include "core/shape.h"
#include "layout/lattice_search/dead_lines.h"
#include "layout/lattice_search/sparse_columns.h"
#include "layout/topology/tuning.h"
#include "numeric/disjoint_sets.h"

#include <stdlib.h>

retino_status rt_search_sheet(retino_context *context, rt_arena *arena,
                              const rt_search_problem *problem, rt_search_result *result) {
    RT_CHECK(rt_search_around_sparse(context, arena, problem, result));
    return rt_reopen_dead_lines(context, problem, result);
}

retino_status rt_new_sheet(retino_context *context, rt_arena *arena, const rt_partner_graph *usable,
                           const rt_search_result *found, rt_sheet *sheet) {
    int32_t columns = usable->columns.count;
    int64_t sites = rt_shape_size(&found->region.shape);
    *sheet = (rt_sheet){usable, found->region, columns,
                        RT_NEW(context, arena, rt_lattice_point, columns),
                        RT_NEW(context, arena, int32_t, sites)};
    RT_CHECK(arena->status);
    for (int64_t site = 0; site < sites; site++)
        sheet->column_at[site] = RT_NO_COLUMN;
    for (int32_t column = 0; column < columns; column++) {
        rt_shape_cell(&found->region.shape, found->site_of[column], sheet->cell[column].at);
        sheet->column_at[found->site_of[column]] = column;
    }
    return RETINO_OK;
}

int32_t rt_column_along(const rt_sheet *sheet, int32_t column, int axis, int32_t cells) {
    rt_lattice_point cell = sheet->cell[column];
    cell.at[axis] += cells;
    int64_t site = rt_shape_index(&sheet->region.shape, cell.at);
    return site < 0 ? RT_NO_COLUMN : sheet->column_at[site];
}

int32_t rt_cells_apart(const rt_sheet *sheet, int32_t a, int32_t b) {
    int32_t most = 0;
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        most = RT_MAX(most, abs(sheet->cell[a].at[axis] - sheet->cell[b].at[axis]));
    return most;
}

double rt_share_far(const rt_sheet *sheet, int closest) {
    const rt_partners *partners = &sheet->usable->partners;
    double chance = rt_chance_level(&sheet->usable->columns), count = 0;
    for (int32_t column = 0; column < sheet->columns; column++) {
        const rt_ranked *list = rt_partners_of(partners, column);
        bool is_far = false;
        for (int i = 0; i < RT_MIN(closest, partners->length) && -list[i].cost > chance; i++)
            is_far |= rt_cells_apart(sheet, column, list[i].index) > FAR;
        count += is_far;
    }
    return count / sheet->columns;
}

/* Such a column has so few neighbours that a close partner may lie in another patch. */
static bool is_on_rim(const rt_sheet *sheet, int32_t column) {
    for (int axis = 0; axis < sheet->region.shape.axes; axis++)
        if (rt_column_along(sheet, column, axis, -1) == RT_NO_COLUMN ||
            rt_column_along(sheet, column, axis, 1) == RT_NO_COLUMN)
            return true;
    return false;
}

retino_status rt_largest_patch(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                               int32_t *size) {
    const rt_partners *partners = &sheet->usable->partners;
    rt_disjoint_sets sets;
    RT_CHECK(rt_new_disjoint_sets(context, arena, sheet->columns, &sets));
    *size = 0;
    for (int32_t column = 0; column < sheet->columns; column++) {
        const rt_ranked *list = rt_partners_of(partners, column);
        int asked = is_on_rim(sheet, column) ? 1 : PATCH_PARTNERS;
        for (int i = 0; i < RT_MIN(asked, partners->length); i++)
            if (rt_cells_apart(sheet, column, list[i].index) == 1)
                rt_join_sets(&sets, column, list[i].index, false, sheet->columns);
        *size = RT_MAX(*size, sets.size[rt_set_of(&sets, column)]);
    }
    return RETINO_OK;
}
