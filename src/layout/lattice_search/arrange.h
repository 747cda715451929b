/* Where there is no grid to recover, what counts is that related columns lie side by side. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_ARRANGE_H
#define RT_LAYOUT_LATTICE_SEARCH_ARRANGE_H

#include "layout/geometry/lattice.h"
#include "stats/partners/partner_graph.h"

/* Anneals, by swaps, the sum of squared correlations over neighbouring cells. */
retino_status rt_arrange(retino_context *context, const rt_partner_graph *graph,
                         const rt_lattice_region *region, uint64_t seed, int32_t *site_of);

#endif
