/* Which sites are near each other, which share a place, and which make a part. */
#ifndef RT_LAYOUT_GEOMETRY_SITE_NEIGHBOURS_H
#define RT_LAYOUT_GEOMETRY_SITE_NEIGHBOURS_H

#include "layout/geometry/sites.h"

/* From the points, sets the tree, the layers, the near sites and the spacings. */
retino_status rt_find_near_sites(retino_context *context, rt_arena *arena, rt_sites *sites);

/* Arrays are built with several sites at most of their places, or at none. So where only a few
 * sites of one shank and side share a place, the file has a mistake. */
retino_status rt_refuse_stray_twins(retino_context *context, const rt_sites *sites);

retino_status rt_find_site_parts(retino_context *context, rt_arena *arena, rt_sites *sites);

#endif
