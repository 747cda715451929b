/* Conversions between element types. */
#ifndef RT_CORE_TYPES_H
#define RT_CORE_TYPES_H

#include <retino/base.h>

#define RT_TYPE_COUNT (RETINO_LONG_DOUBLE + 1)

/* NumPy's letter for the kind: 'b', 'u', 'i' or 'f'. */
char rt_type_kind(retino_type type);

/* False when no type has that kind and size. */
bool rt_type_find(char kind, size_t size, retino_type *type);

/* The narrower of float32 and float64 that suits values computed from this type. */
static inline retino_type rt_floating_type(retino_type type) {
    return retino_type_size(type) <= 2 || type == RETINO_FLOAT32 ? RETINO_FLOAT32 : RETINO_FLOAT64;
}

void rt_to_doubles(retino_type type, const void *values, int64_t count, double *doubles);

/* False when the type cannot hold the value exactly. Floating types hold anything, rounded. */
bool rt_from_double(retino_type type, double value, void *element);

void rt_swap_bytes(void *values, int64_t count, size_t size);

/* to[i] = from[index[i]] for elements of any size; a negative index takes `fill`. */
void rt_gather(const void *from, const int32_t *index, int64_t count, size_t size, const void *fill,
               void *to);

/* Copies a strided matrix into C order. Strides are in bytes. */
void rt_copy_strided(const void *from, int64_t rows, int64_t columns, int64_t row_stride,
                     int64_t column_stride, size_t size, void *to);

/* Copies `rows` rows into C order, from an array in Fortran order that has `all_rows`. */
void rt_copy_from_fortran(const void *from, int64_t all_rows, int64_t rows,
                          const retino_shape *row_shape, size_t size, void *to);

#endif
