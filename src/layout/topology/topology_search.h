/* The lattice search takes a table for one flat sheet, and its runs can agree on a layout that
 * rests on an arbitrary cut or placing. This looks for the other things that a table can be. */
#ifndef RT_LAYOUT_TOPOLOGY_TOPOLOGY_SEARCH_H
#define RT_LAYOUT_TOPOLOGY_TOPOLOGY_SEARCH_H

#include "layout/columns/structure.h"
#include "layout/topology/sheet.h"
#include "layout/topology/topology.h"

/* A flat sheet gets one search, and tests that cost a few steps for each column.
 * `structure` is what the eigenvalues say. */
retino_status rt_search_topology(retino_context *context, rt_arena *arena,
                                 const rt_search_problem *problem, const rt_structure *structure,
                                 rt_search_result *result, rt_topology *topology);

/* For a layout on a plane that was found in another way: looks for a wrap, and lowers the
 * confidence as far as the topology demands. */
retino_status rt_doubt_layout(retino_context *context, rt_arena *arena,
                              const rt_partner_graph *usable, rt_search_result *result,
                              rt_topology *topology);

#endif
