/* Where there is no grid to recover, what counts is that related columns lie side by side. */
#ifndef RT_LAYOUT_ARRANGE_H
#define RT_LAYOUT_ARRANGE_H

#include "layout/lattice.h"
#include "stats/partners.h"

/* Anneals, by swaps, the sum of squared correlations over neighbouring cells. */
retino_status rt_arrange(retino_context *context, const rt_correlations *correlations,
                         const rt_partners *partners, const rt_form *form, uint64_t seed,
                         int32_t *site_of);

#endif
