#include "core/types.h"

#include "core/shape.h"

#include "core/context.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    char kind;
    size_t size;
} types[RT_TYPE_COUNT] = {
    [RETINO_BOOL] = {"bool", 'b', 1},
    [RETINO_UINT8] = {"uint8", 'u', 1},
    [RETINO_INT8] = {"int8", 'i', 1},
    [RETINO_UINT16] = {"uint16", 'u', 2},
    [RETINO_INT16] = {"int16", 'i', 2},
    [RETINO_UINT32] = {"uint32", 'u', 4},
    [RETINO_INT32] = {"int32", 'i', 4},
    [RETINO_UINT64] = {"uint64", 'u', 8},
    [RETINO_INT64] = {"int64", 'i', 8},
    [RETINO_FLOAT16] = {"float16", 'f', 2},
    [RETINO_FLOAT32] = {"float32", 'f', 4},
    [RETINO_FLOAT64] = {"float64", 'f', 8},
    [RETINO_LONG_DOUBLE] = {"longdouble", 'f', sizeof(long double)},
};

size_t retino_type_size(retino_type type) {
    return (unsigned)type < RT_TYPE_COUNT ? types[type].size : 0;
}

const char *retino_type_name(retino_type type) {
    return (unsigned)type < RT_TYPE_COUNT ? types[type].name : NULL;
}

char rt_type_kind(retino_type type) {
    return types[type].kind;
}

bool rt_type_find(char kind, size_t size, retino_type *type) {
    for (int i = 0; i < RT_TYPE_COUNT; i++) {
        if (types[i].kind == kind && types[i].size == size) {
            *type = (retino_type)i;
            return true;
        }
    }
    return false;
}

/* IEEE 754 binary16, which C17 lacks: 1 sign bit, 5 of exponent, 10 of fraction. */
static double half_to_double(uint16_t half) {
    int exponent = (half >> 10) & 31, fraction = half & 1023;
    double size = fraction ? NAN : INFINITY;
    if (exponent == 0)
        size = fraction * 0x1p-24;
    else if (exponent < 31)
        size = (fraction + 1024) * 0x1p-25 * (1 << exponent);
    return half >> 15 ? -size : size;
}

static uint16_t half_from_double(double value) {
    int sign = signbit(value) ? 0x8000 : 0;
    double size = fabs(value);
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)rint(ldexp(size, 10 - exponent))));
}

#define WIDEN(element, convert)                                                                    \
    for (int64_t i = 0; i < count; i++)                                                            \
        doubles[i] = convert(((const element *)values)[i]);                                        \
    break

void rt_to_doubles(retino_type type, const void *values, int64_t count, double *doubles) {
    switch (type) {
    case RETINO_BOOL:
    case RETINO_UINT8:
        WIDEN(uint8_t, (double));
    case RETINO_INT8:
        WIDEN(int8_t, (double));
    case RETINO_UINT16:
        WIDEN(uint16_t, (double));
    case RETINO_INT16:
        WIDEN(int16_t, (double));
    case RETINO_UINT32:
        WIDEN(uint32_t, (double));
    case RETINO_INT32:
        WIDEN(int32_t, (double));
    case RETINO_UINT64:
        WIDEN(uint64_t, (double));
    case RETINO_INT64:
        WIDEN(int64_t, (double));
    case RETINO_FLOAT16:
        WIDEN(uint16_t, half_to_double);
    case RETINO_FLOAT32:
        WIDEN(float, (double));
    case RETINO_FLOAT64:
        WIDEN(double, (double));
    case RETINO_LONG_DOUBLE:
        WIDEN(long double, (double));
    }
}

static bool integer_from_double(retino_type type, double value, void *element) {
    size_t size = types[type].size;
    bool is_signed = types[type].kind == 'i';
    double limit = type == RETINO_BOOL ? 2 : ldexp(1, 8 * (int)size - is_signed);
    if (value != floor(value) || value >= limit || value < (is_signed ? -limit : 0))
        return false;
    uint64_t bits = is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
    if (size == 1)
        *(uint8_t *)element = (uint8_t)bits;
    else if (size == 2)
        *(uint16_t *)element = (uint16_t)bits;
    else if (size == 4)
        *(uint32_t *)element = (uint32_t)bits;
    else
        *(uint64_t *)element = bits;
    return true;
}

bool rt_from_double(retino_type type, double value, void *element) {
    if (type == RETINO_FLOAT16)
        *(uint16_t *)element = half_from_double(value);
    else if (type == RETINO_FLOAT32)
        *(float *)element = (float)value;
    else if (type == RETINO_FLOAT64)
        *(double *)element = value;
    else if (type == RETINO_LONG_DOUBLE)
        *(long double *)element = value;
    else
        return integer_from_double(type, value, element);
    return true;
}

/* Calls an inline function with a constant element size, so that each copy is one instruction. */
#define WITH_CONSTANT_SIZE(size, function, ...)                                                    \
    ((size) == 1   ? function(1, __VA_ARGS__)                                                      \
     : (size) == 2 ? function(2, __VA_ARGS__)                                                      \
     : (size) == 4 ? function(4, __VA_ARGS__)                                                      \
     : (size) == 8 ? function(8, __VA_ARGS__)                                                      \
                   : function(size, __VA_ARGS__))

static inline void swap_bytes(size_t size, unsigned char *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++, bytes += size) {
        for (size_t low = 0; low < size / 2; low++) {
            unsigned char kept = bytes[low];
            bytes[low] = bytes[size - 1 - low];
            bytes[size - 1 - low] = kept;
        }
    }
}

void rt_swap_bytes(void *values, int64_t count, size_t size) {
    WITH_CONSTANT_SIZE(size, swap_bytes, values, count);
}

static inline void gather(size_t size, const char *from, const int32_t *index, int64_t count,
                          const char *fill, char *to) {
    for (int64_t i = 0; i < count; i++, to += size)
        memcpy(to, index[i] < 0 ? fill : from + (size_t)index[i] * size, size);
}

void rt_gather(const void *from, const int32_t *index, int64_t count, size_t size, const void *fill,
               void *to) {
    WITH_CONSTANT_SIZE(size, gather, from, index, count, fill, to);
}

static inline void copy_strided(size_t size, const char *from, int64_t rows, int64_t columns,
                                int64_t row_stride, int64_t column_stride, char *to) {
    enum {
        STRIP = 32 /* columns whose cache lines stay loaded from row to row */
    };
    for (int64_t first = 0; first < columns; first += STRIP)
        for (int64_t row = 0; row < rows; row++)
            for (int64_t column = first; column < RT_MIN(first + STRIP, columns); column++)
                memcpy(to + (size_t)(row * columns + column) * size,
                       from + row * row_stride + column * column_stride, size);
}

void rt_copy_strided(const void *from, int64_t rows, int64_t columns, int64_t row_stride,
                     int64_t column_stride, size_t size, void *to) {
    WITH_CONSTANT_SIZE(size, copy_strided, from, rows, columns, row_stride, column_stride, to);
}

void rt_copy_from_fortran(const void *from, int64_t all_rows, int64_t rows,
                          const retino_shape *row_shape, size_t size, void *to) {
    int64_t columns = rt_shape_size(row_shape);
    for (int64_t column = 0; column < columns; column++) {
        const char *line =
            (const char *)from + rt_fortran_rank(row_shape, column) * all_rows * size;
        for (int64_t row = 0; row < rows; row++)
            memcpy((char *)to + (row * columns + column) * size, line + row * size, size);
    }
}
