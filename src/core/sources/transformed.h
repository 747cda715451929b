/* Rows on another scale. */
#ifndef RT_CORE_SOURCES_TRANSFORMED_H
#define RT_CORE_SOURCES_TRANSFORMED_H

#include "core/source.h"

typedef struct rt_transform {
    double cofactor; /* above 0, a value becomes asinh(value / cofactor) */
    bool normalises; /* and then each row gets the length 1, unless it is all zeros */
} rt_transform;

/* Borrows the input. Gives NULL where the transform changes nothing. */
retino_status rt_transform_rows(retino_context *context, retino_source *input,
                                rt_transform transform, retino_source **source);

#endif
