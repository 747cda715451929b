/* Lays out groups of columns by their means. */
#ifndef RT_LAYOUT_GROUP_FIT_H
#define RT_LAYOUT_GROUP_FIT_H

#include "layout/methods.h"

/* `group_of` has a group for each of the table's columns. Begins the fit's layout, and gives each
 * column the place, status and confidence of its group, and the model the groups' verdict. Only
 * the columns that `counts`, or with NULL all that vary, go into the means. */
retino_status rt_fit_groups(retino_context *context, rt_fit *fit, const int32_t *group_of,
                            int32_t groups, const bool *counts);

#endif
