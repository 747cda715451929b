/* The mirrors and turns that a layout leaves open. */
#ifndef RT_LAYOUT_GEOMETRY_SYMMETRIES_H
#define RT_LAYOUT_GEOMETRY_SYMMETRIES_H

#include "layout/geometry/sites.h"

/* How many mirrors and turns of the axes, or of the sites' lattice, map the sites onto themselves
 * and keep the `fixed` ones in place. The identity counts. */
int rt_count_symmetries(const rt_sites *sites, const int32_t *fixed, int32_t fixed_count);

/* How many mirrors and turns there are to try. */
int rt_count_site_turns(const rt_sites *sites);

/* Gives each site's image under one of them. False where that is no symmetry. */
bool rt_site_symmetry(const rt_sites *sites, int turn, int32_t *image);

/* In words. `whose` is as in "of the lattice". NULL when the arena fails. */
const char *rt_describe_symmetries(retino_context *context, rt_arena *arena, int ways,
                                   const char *whose);

#endif
