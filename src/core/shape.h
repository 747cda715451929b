/* Arithmetic on shapes. */
#ifndef RT_CORE_SHAPE_H
#define RT_CORE_SHAPE_H

#include <retino/base.h>

#define RT_MAX_CELLS (INT64_C(4) * RETINO_MAX_COLUMNS)

typedef struct rt_shape_text {
    char text[RETINO_MAX_AXES * 21];
} rt_shape_text;

static inline retino_shape rt_shape_1d(int64_t count) {
    return (retino_shape){1, {count}};
}

static inline retino_shape rt_shape_2d(int64_t rows, int64_t columns) {
    return (retino_shape){2, {rows, columns}};
}

/* The product of the extents, or -1 when it overflows or the shape is malformed. */
int64_t rt_shape_size(const retino_shape *shape);

bool rt_shape_equal(const retino_shape *a, const retino_shape *b);

/* As in "28x28". */
rt_shape_text rt_shape_format(const retino_shape *shape);

/* Between a C-order index and one coordinate per axis. A cell outside the shape has index -1. */
void rt_shape_cell(const retino_shape *shape, int64_t index, int32_t *cell);
int64_t rt_shape_index(const retino_shape *shape, const int32_t *cell);

/* The shape of one row of an array, whose first axis counts the rows. */
retino_shape rt_row_shape(const retino_shape *array);

/* Where the cell with a C-order index comes in Fortran order. */
int64_t rt_fortran_rank(const retino_shape *shape, int64_t index);

/* The least and the greatest of count x axes points along one axis. */
typedef struct rt_range {
    double low, high;
} rt_range;
rt_range rt_range_along(const double *points, int64_t count, int64_t axes, int axis);

/* A shape of at least `cells` cells, in the proportions of the box around count x axes points. */
retino_shape rt_shape_for_points(const double *points, int64_t count, int axes, int64_t cells);

/* The smallest H x W with W - H at most 1 that has `count` cells. */
retino_shape rt_near_square(int64_t count);

#endif
