/* Decides which of the usual codes, such as -9999, stand for a missing value in a table. */
#ifndef RT_STATS_SPOILT_FILL_SEARCH_H
#define RT_STATS_SPOILT_FILL_SEARCH_H

#include "core/source.h"
#include "stats/spoilt/bodies.h"

/* From the moments' ranges and their sampled `rows`. It fails where a code stands out as a fill
 * value would, and yet may be real. The arena holds the marks of the columns. */
retino_status rt_find_fill_values(retino_context *context, rt_arena *arena,
                                  const retino_moments *moments, const void *const *rows,
                                  const rt_body *bodies, const rt_column_choice *choice,
                                  retino_missing *missing);

#endif
