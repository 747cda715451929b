#ifndef RT_LAYOUT_METHODS_ATTEMPT_H
#define RT_LAYOUT_METHODS_ATTEMPT_H

#include "layout/columns/structure.h"
#include "layout/columns/usable.h"
#include "layout/search/result.h"
#include "layout/topology/topology.h"
#include "layout/views/view.h"

/* A layout, and the columns as the view that gave it shows them. */
typedef struct rt_attempt {
    rt_view view;
    rt_seen seen;
    rt_usable usable;
    rt_structure structure;
    rt_topology topology;
    rt_search_result found;
    int ways;          /* in which a layout on given sites could be mirrored or turned */
    bool is_predicted; /* and not grown along bonds or matched */
} rt_attempt;

#endif
