/* One column that makes nearly all the distance between rows. */
#ifndef RT_STATS_SWAMPING_H
#define RT_STATS_SWAMPING_H

#include "core/source.h"

/* `names` may be NULL. */
void rt_warn_of_swamping(retino_context *context, const char *const *names,
                         const double *deviations, int64_t columns);

#endif
