/* Improves an assignment by cutting out a part that fits badly and growing it again. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_REPAIR_H
#define RT_LAYOUT_LATTICE_SEARCH_REPAIR_H

#include "layout/lattice_search/lattice_assignment.h"

/* Places any lifted columns, then spends `passes` placements per column. Moves are accepted by
 * Metropolis's rule, at a temperature that falls from `heat` to 0. Ends early when cancelled. */
void rt_repair(retino_context *context, int worker, rt_lattice_assignment *state, double passes,
               double heat);

/* The same with small cuts alone, whose cost does not grow with the layout. */
void rt_repair_locally(retino_context *context, rt_lattice_assignment *state, double placements,
                       double heat);

#endif
