/* Nearest rows in many dimensions, by blocked matrix products. */
#ifndef RT_NUMERIC_NEAREST_H
#define RT_NUMERIC_NEAREST_H

#include "core/arena.h"
#include "numeric/ranking.h"

typedef struct rt_float_rows {
    const float *values; /* count x dims, best centred, as the products are rounded */
    int32_t count;
    int64_t dims;
} rt_float_rows;

/* Fills queries x k with the nearest points and their squared distances, to float accuracy.
 * Without `queries`, each point gets its nearest others. */
retino_status rt_nearest_by_products(retino_context *context, const rt_float_rows *points,
                                     const rt_float_rows *queries, int32_t k, rt_ranked *lists);

#endif
