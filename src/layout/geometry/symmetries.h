/* The mirrors and turns that a layout leaves open. */
#ifndef RT_LAYOUT_GEOMETRY_SYMMETRIES_H
#define RT_LAYOUT_GEOMETRY_SYMMETRIES_H

#include "layout/geometry/sites.h"

/* The mirrors and turns that take the sites onto each other, or nearly so, as a head's mirror does.
 * No recording can tell such images apart. */
typedef struct rt_symmetries {
    int count;       /* the identity comes first */
    int32_t **image; /* of each site, under each of them */
} rt_symmetries;

retino_status rt_find_symmetries(retino_context *context, rt_arena *arena, const rt_sites *sites,
                                 rt_symmetries *symmetries);

/* How many of them keep the `fixed` sites in place. */
retino_status rt_count_symmetries(retino_context *context, const rt_sites *sites,
                                  const int32_t *fixed, int32_t fixed_count, int *ways);

/* In words. `whose` is as in "of the lattice". NULL when the arena fails. */
const char *rt_describe_symmetries(retino_context *context, rt_arena *arena, int ways,
                                   const char *whose);

#endif
