/* Chooses among the methods that place each column by itself. */
#ifndef RT_LAYOUT_METHODS_BY_COLUMN_H
#define RT_LAYOUT_METHODS_BY_COLUMN_H

#include "layout/methods/methods.h"

/* How many partners for each column the chosen method needs in its problem. */
int32_t rt_partners_by_column(const retino_layout_options *options, int64_t columns);

rt_layout_method rt_lay_out_by_column;

#endif
