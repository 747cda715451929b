/* Numbers that stand for a missing value, such as -9999. */
#ifndef RT_CORE_SOURCES_FILL_VALUES_H
#define RT_CORE_SOURCES_FILL_VALUES_H

#include <math.h>

#include "core/source.h"

/* From here up, netCDF, GRIB and GDAL fill with numbers that no instrument gives. */
#define RT_LEAST_HUGE_FILL 1e20

/* A fraction or a huge number may be held as a float in one file and as a double in the next. */
static inline bool rt_equals_fill(double value, double fill) {
    return value == fill || ((float)value == (float)fill &&
                             (fill != floor(fill) || fabs(fill) >= RT_LEAST_HUGE_FILL));
}

static inline bool rt_is_missing(const retino_missing *missing, int64_t column, double value) {
    for (int i = 0; i < missing->count; i++)
        if (rt_equals_fill(value, missing->values[i]) &&
            (!missing->columns || missing->columns[column] >> i & 1))
            return true;
    return false;
}

/* NULL gives NULL, as does a failure of the arena. */
const retino_missing *rt_copy_missing(retino_context *context, rt_arena *arena,
                                      const retino_missing *missing, int64_t columns);

#endif
