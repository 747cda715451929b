/* Each column's strongest partners by absolute correlation. */
#ifndef RT_STATS_PARTNERS_PARTNERS_H
#define RT_STATS_PARTNERS_PARTNERS_H

#include "numeric/ranking.h"
#include "stats/correlations.h"

typedef struct rt_partners {
    int32_t length;   /* per column: as wanted, or every other column */
    rt_ranked *lists; /* strongest first; the cost is -|correlation| */
} rt_partners;

/* Of very many columns, a few of the weaker ones may be missed. */
retino_status rt_find_partners(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, int32_t wanted,
                               rt_partners *partners);

/* Fills count x length `candidates` without all pairs, unless that is not worth trying or misses
 * too many of the first `wanted`. */
retino_status rt_search_partners_quickly(retino_context *context,
                                         const rt_correlations *correlations, int32_t wanted,
                                         int32_t length, int32_t *candidates, bool *is_found);

static inline rt_ranked *rt_partners_of(const rt_partners *partners, int64_t column) {
    return partners->lists + column * partners->length;
}

#endif
