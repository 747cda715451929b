/* Lays out groups of columns by their means. */
#ifndef RT_LAYOUT_METHODS_BY_GROUP_H
#define RT_LAYOUT_METHODS_BY_GROUP_H

#include "layout/methods/methods.h"

/* `group_of` has a group for each of the table's columns. Gives each column the place, status and
 * confidence of its group, and the layout the groups' verdict. Only the columns that `counts`, or
 * with NULL all that vary, go into the means. `frames` is as in the groups' own problem, or NULL
 * for those means. */
retino_status rt_lay_out_by_group(retino_context *context, rt_arena *arena,
                                  const rt_layout_problem *problem, const int32_t *group_of,
                                  int32_t groups, const bool *counts, const retino_moments *frames,
                                  rt_layout *layout);

#endif
