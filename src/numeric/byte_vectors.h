/* Vectors of signed bytes, whose likeness is the size of their correlation. */
#ifndef RT_NUMERIC_BYTE_VECTORS_H
#define RT_NUMERIC_BYTE_VECTORS_H

#include "kernels/kernels.h"

#include <math.h>

#define RT_MOST_COMPARED 512

/* correlation = (product - centre a * centre b) * scale a * scale b */
typedef struct rt_byte_norm {
    double centre, scale;
} rt_byte_norm;

typedef struct rt_byte_vectors {
    const rt_kernels *kernels;
    int32_t count;
    int64_t length; /* as byte_products() takes it, padded with zeros */
    const int8_t *values;
    const rt_byte_norm *norms;
} rt_byte_vectors;

/* Of `a` with at most RT_MOST_COMPARED others. A pair gives the same bits from either end. */
static inline void rt_likenesses(const rt_byte_vectors *vectors, int32_t a, const int32_t *others,
                                 int count, double *likenesses) {
    int32_t products[RT_MOST_COMPARED];
    vectors->kernels->byte_products(vectors->values + a * vectors->length, vectors->values,
                                    vectors->length, others, count, products);
    for (int i = 0; i < count; i++) {
        rt_byte_norm own = vectors->norms[a], other = vectors->norms[others[i]];
        likenesses[i] = fabs(products[i] - own.centre * other.centre) * (own.scale * other.scale);
    }
}

#endif
