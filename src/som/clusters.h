/* Clusters of a map's units, by Ward's method (1963). */
#ifndef RT_SOM_CLUSTERS_H
#define RT_SOM_CLUSTERS_H

#include "som/map.h"

#define RT_MOST_CLUSTERED 20000 /* units, as the time goes with their square */

/* Adds the array "unit_clusters" if the model has the fact "clusters". `working` is the codebook in
 * working values. */
retino_status rt_cluster_units(retino_context *context, const rt_map *map, const double *working,
                               retino_model *model);

#endif
