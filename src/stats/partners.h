/* Each column's strongest partners by absolute correlation. */
#ifndef RT_STATS_PARTNERS_H
#define RT_STATS_PARTNERS_H

#include "numeric/ranking.h"
#include "stats/correlations.h"

typedef struct rt_partners {
    int32_t length;   /* per column: as wanted, or every other column */
    rt_ranked *lists; /* strongest first; the cost is -|correlation| */
} rt_partners;

/* On the wide route, tiles of products feed the lists and no full matrix is formed. */
retino_status rt_find_partners(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, int32_t wanted,
                               rt_partners *partners);

/* The wide route's first step: offers the products in every `parts`th tile to short lists. */
retino_status rt_screen_partners(retino_context *context, const rt_correlations *correlations,
                                 int64_t part, int64_t parts, rt_partners candidates);

static inline rt_ranked *rt_partners_of(const rt_partners *partners, int64_t column) {
    return partners->lists + column * partners->length;
}

#endif
