/* Across a moving edge neighbours hardly correlate, but one's value predicts the other's change.
 * Near rows are taken for one picture, moved a little. The motions, and each column's regression on
 * them, are then found in turns. Every column is tried against every other, as a fifth of the true
 * neighbours of the Frey faces are not partners. The first motions are the leading factors of the
 * changes, so the rows must show one subject. */
#ifndef RT_STATS_PARTNERS_MOTION_H
#define RT_STATS_PARTNERS_MOTION_H

#include "numeric/graphs/graph.h"
#include "stats/correlations.h"

enum {
    RT_MOTION_PARTNERS = 5
};

/* Fills columns x RT_MOTION_PARTNERS `edges` with the share of a column's change that another
 * explains. `is_found` is false for rows that are too few or too far apart, and for columns that
 * are too many for the time or the memory. */
retino_status rt_regress_on_motion(retino_context *context, const rt_correlations *columns,
                                   rt_edge *edges, bool *is_found);

#endif
