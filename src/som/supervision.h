/* A supervised map (Kohonen, 1995; Melssen et al., 2006) trains on the rows with their targets
 * beside them, and afterwards forgets those columns. */
#ifndef RT_SOM_SUPERVISION_H
#define RT_SOM_SUPERVISION_H

#include "som/targets.h"

/* Gives an untrained map columns for the targets, which get `share` of the variance, and a source
 * of the rows with them. That borrows the input and the targets. The caller frees both,
 * whatever this returns. */
retino_status rt_join_targets(retino_context *context, const retino_model *model,
                              retino_source *input, const rt_targets *targets, double share,
                              retino_model **wide, retino_source **joined);

/* Copies the wide map's own columns into the map. */
void rt_drop_targets(const rt_map *wide, const rt_map *map);

#endif
