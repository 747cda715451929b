/* Each vector's most alike, without all pairs. Where vectors lie on a surface, a neighbour's
 * neighbour is nearly always a neighbour (Dong, Charikar and Li, 2011). Pivot trees give the start.
 * It takes some 500 products a vector, and the result does not depend on the threads. */
#ifndef RT_NUMERIC_NEIGHBOUR_DESCENT_H
#define RT_NUMERIC_NEIGHBOUR_DESCENT_H

#include "core/arena.h"
#include "numeric/byte_vectors.h"

#define RT_MOST_DESCENT_LENGTH 64

typedef struct rt_descent {
    const rt_byte_vectors *vectors;
    int32_t length; /* of each list; fewer than the vectors */
    /* The recall is the share of a sample's true first `needed` that the lists hold. Those less
     * alike than `chance` do not count, unless most are so. */
    int32_t needed;
    double chance;
} rt_descent;

/* Fills count x length `neighbours`, most alike first. It gives up early where the recall is too
 * low to be mended. */
retino_status rt_descend_to_neighbours(retino_context *context, const rt_descent *problem,
                                       int32_t *neighbours, double *recall);

#endif
