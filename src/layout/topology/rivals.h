/* Searches agree as readily in a wrong shape or on a wrong lattice as in the right one, since they
 * all fold the sheet the same way. So where there are signs of that, a rival is searched for. */
#ifndef RT_LAYOUT_TOPOLOGY_RIVALS_H
#define RT_LAYOUT_TOPOLOGY_RIVALS_H

#include "layout/columns/structure.h"
#include "layout/lattice_search/search.h"

/* Replaces a result on squares by one on hexagons, where the sensors are packed like those. */
retino_status rt_infer_hexagons(retino_context *context, rt_arena *arena,
                                const rt_search_problem *problem, const rt_structure *structure,
                                rt_search_result *result);

/* A signal that spreads along a diagonal makes a rectangle look like a parallelogram on some other
 * lattice, and no correlation tells the two apart. Replaces such a result by the rectangle. */
retino_status rt_undo_shear(retino_context *context, const rt_search_problem *problem,
                            rt_search_result *result, bool *is_sheared);

/* Where another shape or lattice suits the columns better than the one given, `better` is set to
 * it. Otherwise its shape has 0 axes. */
retino_status rt_find_better_region(retino_context *context, const rt_search_problem *problem,
                                    const rt_structure *structure, const rt_search_result *result,
                                    rt_lattice_region *better);

#endif
