/* What makes a bridge, in a whole recording or in a part of it. */
#ifndef RT_CHECK_SIGNALS_BRIDGES_H
#define RT_CHECK_SIGNALS_BRIDGES_H

#include "numeric/ranking.h"

/* `partners` are ranked, with minus their absolute correlations as costs. Gives how many are far
 * closer than the next, and than the `typical` distance to a strongest partner. */
int32_t rt_count_twins(const rt_ranked *partners, int32_t count, double typical);

#endif
