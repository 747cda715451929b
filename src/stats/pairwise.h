/* Sums over the rows that two columns share, from sums in which a gap counts as 0. */
#ifndef RT_STATS_PAIRWISE_H
#define RT_STATS_PAIRWISE_H

#include "stats/moments.h"

#include <math.h>

/* What one column adds up to over the rows where another has a gap. */
typedef struct rt_gap_sums {
    double sum, squares, gaps;
} rt_gap_sums;

typedef struct rt_pair_sums {
    double rows, product, sum[2], squares[2];
} rt_pair_sums;

static inline rt_gap_sums rt_gap_sums_of(const retino_moments *moments, int64_t column,
                                         int64_t other) {
    return moments->gap_sums ? moments->gap_sums[other * moments->columns + column]
                             : (rt_gap_sums){0};
}

/* On the tall route; values are less their shifts. */
static inline rt_pair_sums rt_shared_sums(const retino_moments *moments, int64_t i, int64_t j) {
    const double *products = moments->products;
    int64_t columns = moments->columns;
    rt_gap_sums of_i = rt_gap_sums_of(moments, i, j), of_j = rt_gap_sums_of(moments, j, i);
    double gaps =
        rt_gap_sums_of(moments, i, i).gaps + rt_gap_sums_of(moments, j, j).gaps - of_i.gaps;
    return (rt_pair_sums){
        (double)moments->rows - gaps,
        products[RT_MAX(i, j) * columns + RT_MIN(i, j)],
        {moments->sum[i] - of_i.sum, moments->sum[j] - of_j.sum},
        {products[i * columns + i] - of_i.squares, products[j * columns + j] - of_j.squares}};
}

/* 0 for too few rows, or a column that is constant over them as far as rounding can tell.
 * `all_squares` are each column's over all its rows, which the rounding is a share of. */
static inline double rt_pair_correlation(rt_pair_sums sums, int64_t least_rows,
                                         const double *all_squares) {
    if (sums.rows < (double)least_rows)
        return 0;
    double spread[2];
    for (int side = 0; side < 2; side++) {
        spread[side] = sums.squares[side] - sums.sum[side] * sums.sum[side] / sums.rows;
        if (spread[side] <= 1e-13 * all_squares[side])
            return 0;
    }
    double rho = (sums.product - sums.sum[0] * sums.sum[1] / sums.rows) /
                 (sqrt(spread[0]) * sqrt(spread[1]));
    return RT_MAX(-1, RT_MIN(rho, 1));
}

#endif
