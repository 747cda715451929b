/* Puts lifted columns back like the pieces of a jigsaw, surest piece first. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_GROWTH_H
#define RT_LAYOUT_LATTICE_SEARCH_GROWTH_H

#include "layout/lattice_search/lattice_assignment.h"

/* Places every lifted column, with a style drawn from the assignment's random numbers. */
void rt_grow(rt_lattice_assignment *state);

#endif
