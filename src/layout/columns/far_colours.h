/* Where scenes have broad areas of one colour, a column's partners are all of its own colour, and
 * no regression on them finds the others at its site. Those share its detail, though: what is left
 * when the mean of its closest partners is taken off. */
#ifndef RT_LAYOUT_COLUMNS_FAR_COLOURS_H
#define RT_LAYOUT_COLUMNS_FAR_COLOURS_H

#include "numeric/disjoint_sets.h"
#include "stats/partners/partner_graph.h"

/* Joins the columns that share their detail, into sets of at most `channels`. It joins none where
 * such columns are mostly partners anyway. */
retino_status rt_join_far_colours(retino_context *context, const rt_partner_graph *usable,
                                  int channels, rt_disjoint_sets *sets);

#endif
