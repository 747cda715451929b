/* Arrays that come in parts: shanks, tetrodes, separate probes, or the layers of sites that share
 * their places. The columns are sorted into groups of the parts' sizes. */
#ifndef RT_LAYOUT_SITE_SEARCH_PARTS_H
#define RT_LAYOUT_SITE_SEARCH_PARTS_H

#include "layout/geometry/sites.h"
#include "numeric/graphs/graph.h"
#include "stats/partners/partner_graph.h"

/* Both are numbered from the largest down. */
typedef struct rt_array_parts {
    rt_pieces parts;  /* of the sites; there are none where the columns do not bear them out */
    rt_pieces groups; /* of the columns; those beyond the number of parts are stragglers */
    bool are_layers;
    bool share_signal;
} rt_array_parts;

retino_status rt_find_array_parts(retino_context *context, rt_arena *arena,
                                  const rt_partner_graph *usable, const rt_graph *ties,
                                  const rt_sites *sites, rt_array_parts *found);

#endif
