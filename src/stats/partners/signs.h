/* The signs of the differences between near rows. What similar examples share cancels, and what
 * is left is local, so on smooth or symmetric data these tell neighbours better than values do. */
#ifndef RT_STATS_PARTNERS_SIGNS_H
#define RT_STATS_PARTNERS_SIGNS_H

#include "stats/correlations.h"

/* Moments of a table with one column for each of `correlations`, from the rows in its sample. */
retino_status rt_sign_moments(retino_context *context, const rt_correlations *correlations,
                              retino_moments **moments);

#endif
