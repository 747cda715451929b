/* The maps that need no file. */
#ifndef RT_CHECK_IMPLIED_MAP_H
#define RT_CHECK_IMPLIED_MAP_H

#include "layout/geometry/places.h"

/* The source's columns in raster order on a shape, or with a shape of no axes on the standard EEG
 * cap that their names give. The caller frees the map. */
retino_status rt_imply_map(retino_context *context, const retino_source *source,
                           const retino_shape *shape, retino_places **map);

#endif
