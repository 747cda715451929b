/* The sparse route: the correlations of a table that is mostly zeros, from all its rows. The work
 * goes with the square of a row's other values, and the memory with the columns alone.
 * It cannot hold a gap: at the first one, retino_moments_add() stops and sets `has_gaps`. */
#ifndef RT_STATS_SPARSE_SUMS_H
#define RT_STATS_SPARSE_SUMS_H

#include "stats/moments.h"

typedef struct rt_sparse_column {
    double mean, spread; /* the sum of squared deviations */
    uint64_t print;      /* of all its values, for an order that shuffling does not change */
} rt_sparse_column;

typedef struct rt_sparse_sums {
    int64_t rows;
    rt_sparse_column *each;
    float *triangle; /* the correlations under the diagonal, row by row */

    /* The rows that are not in those yet. */
    int32_t waiting, entries, capacity;
    int32_t *band_start; /* for each row and band of columns, and then the end */
    int32_t *column;
    double *value;
    rt_arena waiting_arena;
} rt_sparse_sums;

static inline double rt_triangle_bytes(int64_t columns) {
    return sizeof(float) * (double)columns * (double)columns / 2;
}

/* The share of the kept rows' values that are not 0. */
double rt_sample_density(const retino_moments *moments);

/* Gives the moments their sparse sums, of no rows. */
retino_status rt_start_sparse_sums(retino_context *context, retino_moments *moments);

/* As rt_accumulate(). The moments' ranges and the sums are whole only once the rows are flushed. */
retino_status rt_add_sparse_rows(retino_context *context, retino_moments *moments, const void *data,
                                 int64_t rows, int64_t *bad_cell);
retino_status rt_flush_sparse_rows(retino_context *context, retino_moments *moments);

static inline const float *rt_triangle_row(const rt_sparse_sums *sums, int64_t column) {
    return sums->triangle + column * (column - 1) / 2;
}

/* Of two different columns of the table. Copies come out within rounding of 1, and are given 1. */
static inline double rt_sparse_correlation(const rt_sparse_sums *sums, int64_t i, int64_t j) {
    float rho = rt_triangle_row(sums, RT_MAX(i, j))[RT_MIN(i, j)];
    return fabsf(rho) > 1 - 1e-6F ? copysignf(1, rho) : rho;
}

#endif
