/* From an embedding to the axes of an image. */
#ifndef RT_LAYOUT_METHODS_AXES_H
#define RT_LAYOUT_METHODS_AXES_H

#include <retino/base.h>

/* Turns and stretches count x axes points, in place, so that they span the shape's cells. A plane
 * gets the published treatment; other shapes give their longest side to the leading axis. */
void rt_fit_to_axes(double *points, int64_t count, const retino_shape *shape);

/* An embedding's leading axis is x, which comes last in a shape. */
void rt_put_leading_axis_last(double *points, int64_t count, int axes);

#endif
