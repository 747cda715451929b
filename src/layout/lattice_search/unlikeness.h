/* Plain correlations as a ruler, which neither a dead sensor nor a wrong lattice changes. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_UNLIKENESS_H
#define RT_LAYOUT_LATTICE_SEARCH_UNLIKENESS_H

#include "layout/lattice_search/tuning.h"
#include "numeric/ranking.h"
#include "stats/correlations.h"

/* Between near sensors it grows with the logarithm of their distance. */
static inline double rt_unlikeness(const rt_correlations *correlations, int32_t a, int32_t b) {
    return log(fmax(1 - fabs(rt_correlation(correlations, a, b)), LEAST_UNLIKENESS));
}

/* Appends the value unless it is NAN, and returns the new count. */
static inline int32_t rt_keep_number(rt_ranked *values, int32_t count, double value) {
    values[count] = (rt_ranked){value, count};
    return count + !isnan(value);
}

#endif
