/* Columns on sites, at most one on each. */
#ifndef RT_LAYOUT_SEARCH_ASSIGNMENT_H
#define RT_LAYOUT_SEARCH_ASSIGNMENT_H

#include "layout/geometry/lattice.h"

#include "core/arena.h"

#define RT_NO_COLUMN (-1)

typedef struct rt_assignment {
    int32_t columns, sites;
    int32_t *site_of;   /* RT_NO_SITE for a column that is not placed */
    int32_t *column_at; /* RT_NO_COLUMN for a vacant site */
} rt_assignment;

/* Copies `site_of`. With NULL no column is placed. */
retino_status rt_new_assignment(retino_context *context, rt_arena *arena, int32_t columns,
                                int32_t sites, const int32_t *site_of, rt_assignment *assignment);

void rt_reassign(rt_assignment *assignment, const int32_t *site_of);

/* The column, which is placed, moves to the site, and any column there takes its place. */
static inline void rt_move_column(rt_assignment *assignment, int32_t column, int32_t site) {
    int32_t from = assignment->site_of[column], other = assignment->column_at[site];
    assignment->column_at[from] = other;
    if (other != RT_NO_COLUMN)
        assignment->site_of[other] = from;
    assignment->column_at[site] = column;
    assignment->site_of[column] = site;
}

#endif
