/* The mirrors and turns that a layout leaves open. */
#ifndef RT_LAYOUT_GEOMETRY_SYMMETRIES_H
#define RT_LAYOUT_GEOMETRY_SYMMETRIES_H

#include "layout/geometry/sites.h"

/* How many mirrors and turns of the axes, or of the sites' lattice, map the sites onto themselves
 * and keep the `fixed` ones in place. The identity counts. */
int rt_count_symmetries(const rt_sites *sites, const int32_t *fixed, int32_t fixed_count);

/* In words. `whose` is as in "of the lattice". NULL when the arena fails. */
const char *rt_describe_symmetries(retino_context *context, rt_arena *arena, int ways,
                                   const char *whose);

#endif
