/* What rendering does to a column's values, (curve(value) - offset) x factor, and which of the
 * results a picture shows as black and as white. */
#ifndef RT_LAYOUT_RENDER_VALUE_SCALE_H
#define RT_LAYOUT_RENDER_VALUE_SCALE_H

#include "layout/model/layout.h"

/* A column's values as they come. An empty one has its minimum above its maximum. */
typedef struct rt_column_values {
    double minimum, maximum, mean, deviation;
    bool is_flipped;
} rt_column_values;

/* Gives the layout its means, quantiles, offsets, factors, black and white. */
retino_status rt_set_value_scale(retino_context *context, rt_arena *arena,
                                 const retino_layout_options *options,
                                 const retino_moments *moments, const rt_column_values *columns,
                                 rt_layout *layout);

/* For a layout that has factors. A gap stays one. */
double rt_scale_value(const rt_layout *layout, int64_t column, double value);
double rt_unscale_value(const rt_layout *layout, int64_t column, double value);

#endif
