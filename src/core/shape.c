#include "core/shape.h"

#include "core/context.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

int64_t rt_shape_size(const retino_shape *shape) {
    if (shape->axes < 0 || shape->axes > RETINO_MAX_AXES)
        return -1;
    int64_t size = 1;
    for (int64_t axis = 0; axis < shape->axes; axis++)
        if (shape->extent[axis] < 0 || __builtin_mul_overflow(size, shape->extent[axis], &size))
            return -1;
    return size;
}

bool rt_shape_equal(const retino_shape *a, const retino_shape *b) {
    return a->axes == b->axes && !memcmp(a->extent, b->extent, (size_t)a->axes * sizeof(int64_t));
}

rt_shape_text rt_shape_format(const retino_shape *shape) {
    rt_shape_text out = {""};
    size_t used = 0;
    for (int64_t axis = 0; axis < shape->axes; axis++)
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRId64,
                                 axis ? "x" : "", shape->extent[axis]);
    return out;
}

void rt_shape_cell(const retino_shape *shape, int64_t index, int32_t *cell) {
    for (int64_t axis = shape->axes - 1; axis >= 0; axis--) {
        cell[axis] = (int32_t)(index % shape->extent[axis]);
        index /= shape->extent[axis];
    }
}

int64_t rt_shape_index(const retino_shape *shape, const int32_t *cell) {
    int64_t index = 0;
    for (int64_t axis = 0; axis < shape->axes; axis++) {
        if (cell[axis] < 0 || cell[axis] >= shape->extent[axis])
            return -1;
        index = index * shape->extent[axis] + cell[axis];
    }
    return index;
}

retino_shape rt_near_square(int64_t count) {
    int64_t width = (int64_t)ceil(sqrt((double)count));
    return rt_shape_2d(rt_ceil_div(count, width), width);
}

retino_shape rt_row_shape(const retino_shape *array) {
    retino_shape row = rt_shape_1d(1);
    for (int64_t axis = 1; axis < array->axes; axis++) {
        row.axes = axis;
        row.extent[axis - 1] = array->extent[axis];
    }
    return row;
}

int64_t rt_fortran_rank(const retino_shape *shape, int64_t index) {
    int32_t cell[RETINO_MAX_AXES];
    rt_shape_cell(shape, index, cell);
    int64_t rank = 0;
    for (int64_t axis = shape->axes - 1; axis >= 0; axis--)
        rank = rank * shape->extent[axis] + cell[axis];
    return rank;
}

rt_range rt_range_along(const double *points, int64_t count, int64_t axes, int axis) {
    rt_range range = {INFINITY, -INFINITY};
    for (int64_t i = 0; i < count; i++) {
        range.low = fmin(range.low, points[i * axes + axis]);
        range.high = fmax(range.high, points[i * axes + axis]);
    }
    return range;
}

retino_shape rt_shape_for_points(const double *points, int64_t count, int axes, int64_t cells) {
    retino_shape shape = {.axes = axes};
    double length[RETINO_MAX_AXES] = {0};
    for (int axis = 0; axis < axes; axis++) {
        rt_range range = rt_range_along(points, count, axes, axis);
        length[axis] = range.high - range.low;
        shape.extent[axis] = 1;
    }
    while (rt_shape_size(&shape) < cells) {
        int coarsest = 0;
        for (int axis = 1; axis < axes; axis++)
            if (length[axis] / (double)shape.extent[axis] >
                length[coarsest] / (double)shape.extent[coarsest])
                coarsest = axis;
        shape.extent[coarsest]++;
    }
    return shape;
}
