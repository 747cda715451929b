/* The columns around a dead sensor bond across its cell, which can pull one of them into it. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_HOLES_H
#define RT_LAYOUT_LATTICE_SEARCH_HOLES_H

#include "layout/lattice_search/lattice_assignment.h"
#include "stats/partners/partners.h"

/* Moves a column to an enclosed empty cell beside it, when its plain correlations, which a dead
 * sensor does not change, fall off clearly more steadily with the distance from there. */
void rt_reopen_holes(rt_lattice_assignment *state, const rt_partners *partners);

#endif
