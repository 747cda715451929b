/* Groups of a map's units, by Ward's method, and what is usual in each. */
#ifndef RT_SOM_CLUSTERS_H
#define RT_SOM_CLUSTERS_H

#include "core/source.h"
#include "som/map.h"

#define RT_MOST_CLUSTERED 20000

/* Adds "unit_clusters" and "cluster_count" if the model has the fact "clusters". `working` has each
 * unit's working values, and is spoilt. A unit with no hits joins the cluster of the likest with
 * some. */
retino_status rt_cluster_units(retino_context *context, const rt_map *map, double *working,
                               const int64_t *hits, retino_model *model);

/* Adds "cluster_medians" if the map has clusters. The source is the one that it was trained on. */
retino_status rt_add_medians(retino_context *context, retino_source *source, retino_model *model);

#endif
