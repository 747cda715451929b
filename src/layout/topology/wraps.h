/* A search cuts a ring, a cylinder or a torus open anywhere, and its runs tend to cut alike. */
#ifndef RT_LAYOUT_TOPOLOGY_WRAPS_H
#define RT_LAYOUT_TOPOLOGY_WRAPS_H

#include "layout/topology/sheet.h"

typedef enum rt_ends {
    RT_ENDS_APART,
    RT_ENDS_WRAPPED, /* they are neighbours, as round a cylinder */
    RT_ENDS_FOLDED   /* they are neighbours, and so are the next columns in */
} rt_ends;

/* How the two ends of most lines along an axis lie to each other. */
rt_ends rt_compare_ends(const rt_sheet *sheet, int axis);

#endif
