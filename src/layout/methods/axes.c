#include "layout/methods/axes.h"

#include "core/shape.h"
#include "numeric/ranking.h"

#include <string.h>

/* Scales one coordinate to [0, 1]. */
static void normalise(double *values, int64_t count, int64_t stride) {
    rt_range range = rt_range_along(values, count, stride, 0);
    double low = range.low, high = range.high;
    for (int64_t i = 0; i < count; i++)
        values[i * stride] = high > low ? (values[i * stride] - low) / (high - low) : 0.5;
}

/* The L1 distance is the larger of the differences in a + b and in a - b. */
static void find_diagonal(const double *points, int64_t count, double *diagonal) {
    double longest = 0;
    for (int sign = 1; sign >= -1; sign -= 2) {
        const double *low = points, *high = points;
        for (const double *point = points; point < points + 2 * count; point += 2) {
            low = point[0] + sign * point[1] < low[0] + sign * low[1] ? point : low;
            high = point[0] + sign * point[1] > high[0] + sign * high[1] ? point : high;
        }
        double length = fabs(high[0] - low[0]) + fabs(high[1] - low[1]);
        if (length > longest) {
            longest = length;
            diagonal[0] = high[0] - low[0];
            diagonal[1] = high[1] - low[1];
        }
    }
}

/* The farthest pair is taken for a diagonal: project along and across it, scale both to [0, 1],
 * and turn by 45 degrees. The coordinate that follows the embedding's leading axis comes first. */
static void square_up(double *points, int64_t count) {
    double diagonal[2] = {1, 0};
    find_diagonal(points, count, diagonal);
    for (double *point = points; point < points + 2 * count; point += 2) {
        double along = point[0] * diagonal[0] + point[1] * diagonal[1];
        point[1] = point[1] * diagonal[0] - point[0] * diagonal[1];
        point[0] = along;
    }
    normalise(points, count, 2);
    normalise(points + 1, count, 2);
    double turn = diagonal[0] * diagonal[1] >= 0 ? 1 : -1;
    for (double *point = points; point < points + 2 * count; point += 2) {
        double first = point[0] - turn * point[1];
        point[1] = point[0] + turn * point[1];
        point[0] = first;
    }
}

void rt_fit_to_axes(double *points, int64_t count, const retino_shape *shape) {
    int64_t axes = shape->axes;
    if (axes == 2)
        square_up(points, count);
    rt_ranked sides[RETINO_MAX_AXES];
    for (int32_t axis = 0; axis < axes; axis++) {
        normalise(points + axis, count, axes);
        sides[axis] = (rt_ranked){-(double)shape->extent[axis], axis};
    }
    rt_rank(sides, axes);
    for (double *point = points; point < points + count * axes; point += axes) {
        double unit[RETINO_MAX_AXES];
        memcpy(unit, point, sizeof(double) * (size_t)axes);
        for (int rank = 0; rank < axes; rank++)
            point[sides[rank].index] = unit[rank] * (-sides[rank].cost - 1);
    }
}

void rt_put_leading_axis_last(double *points, int64_t count, int axes) {
    for (double *point = points; point < points + count * axes; point += axes) {
        for (int axis = 0; axis < axes / 2; axis++) {
            double kept = point[axis];
            point[axis] = point[axes - 1 - axis];
            point[axes - 1 - axis] = kept;
        }
    }
}
