/* Where the bulk of each column's values lies, which a few wild ones do not change. */
#ifndef RT_STATS_SPOILT_BODIES_H
#define RT_STATS_SPOILT_BODIES_H

#include "stats/moments.h"

#include <math.h>

#define RT_LEAST_REMOTE 6 /* nothing nearer than so many spreads is ever spoilt */

typedef struct rt_body {
    double centre, spread; /* the median, and about a standard deviation; the spread is over 0 */
} rt_body;

/* In spreads from the centre. */
static inline double rt_remoteness(rt_body body, double value) {
    return fabs(value - body.centre) / body.spread;
}

/* From `count` of the moments' sampled rows. Values that look like fill values are left out. */
retino_status rt_measure_bodies(retino_context *context, const retino_moments *moments,
                                const void *const *rows, int64_t count, rt_body *bodies);

/* Whether instruments and file formats commonly write this value for "no reading". */
bool rt_is_fill_code(double value);

/* The value with `rank` others below it. Reorders the values, none of which may be NaN. */
double rt_select(double *values, int64_t count, int64_t rank);

#endif
