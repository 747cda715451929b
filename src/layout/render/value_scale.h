/* What rendering does to a column's values, (value - offset) x factor, and which of the results a
 * picture shows as black and as white. */
#ifndef RT_LAYOUT_RENDER_VALUE_SCALE_H
#define RT_LAYOUT_RENDER_VALUE_SCALE_H

#include "layout/model/layout.h"

/* A column's values as they come. An empty one has its minimum above its maximum. */
typedef struct rt_column_values {
    double minimum, maximum, mean, deviation;
    bool is_flipped;
} rt_column_values;

/* Gives the layout its means, offsets, factors, black and white. */
retino_status rt_set_value_scale(retino_context *context, rt_arena *arena,
                                 const retino_layout_options *options,
                                 const rt_column_values *columns, rt_layout *layout);

#endif
