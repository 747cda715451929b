/* A search's layout, looked up by column and by cell. */
#ifndef RT_LAYOUT_TOPOLOGY_SHEET_H
#define RT_LAYOUT_TOPOLOGY_SHEET_H

#include "layout/lattice_search/search.h"
#include "layout/search/assignment.h"

/* Searches for one flat sheet, with its dead lines in place. */
retino_status rt_search_sheet(retino_context *context, rt_arena *arena,
                              const rt_search_problem *problem, rt_search_result *result);

typedef struct rt_sheet {
    const rt_partner_graph *usable;
    rt_lattice_region region;
    int32_t columns;
    rt_lattice_point *cell; /* of each column */
    int32_t *column_at;
} rt_sheet;

retino_status rt_new_sheet(retino_context *context, rt_arena *arena, const rt_partner_graph *usable,
                           const rt_search_result *found, rt_sheet *sheet);

/* The column so many cells along an axis from another, or RT_NO_COLUMN. */
int32_t rt_column_along(const rt_sheet *sheet, int32_t column, int axis, int32_t cells);

/* In cells, along the axis on which they differ most. */
int32_t rt_cells_apart(const rt_sheet *sheet, int32_t a, int32_t b);

/* The share of the columns that have one of so many closest partners far away. */
double rt_share_far(const rt_sheet *sheet, int closest);

/* The most columns that their closest partners tie together where they lie, side by side. */
retino_status rt_largest_patch(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                               int32_t *size);

static inline double rt_likeness(const rt_partner_graph *usable, int32_t a, int32_t b) {
    return fabs(rt_correlation(&usable->columns, a, b));
}

#endif
