/* A search cuts a ring, a cylinder or a torus open anywhere, and its runs tend to cut alike. */
#ifndef RT_LAYOUT_TOPOLOGY_WRAPS_H
#define RT_LAYOUT_TOPOLOGY_WRAPS_H

#include "layout/topology/sheet.h"

/* Whether the two ends of most lines along the axis correlate as neighbours do. Costs a few
 * correlations for each line. */
bool rt_wraps_around(const rt_sheet *sheet, int axis);

#endif
