#include "layout/search/assignment.h"

#include <string.h>

retino_status rt_new_assignment(retino_context *context, rt_arena *arena, int32_t columns,
                                int32_t sites, const int32_t *site_of, rt_assignment *assignment) {
    *assignment = (rt_assignment){columns, sites, RT_NEW(context, arena, int32_t, columns),
                                  RT_NEW(context, arena, int32_t, sites)};
    RT_CHECK(arena->status);
    rt_reassign(assignment, site_of);
    return RETINO_OK;
}

void rt_reassign(rt_assignment *assignment, const int32_t *site_of) {
    memset(assignment->column_at, RT_NO_COLUMN, sizeof(int32_t) * (size_t)assignment->sites);
    for (int32_t column = 0; column < assignment->columns; column++) {
        int32_t site = assignment->site_of[column] = site_of ? site_of[column] : RT_NO_SITE;
        if (site != RT_NO_SITE)
            assignment->column_at[site] = column;
    }
}
