/* Tells whether sites lie on a lattice. */
#ifndef RT_LAYOUT_GEOMETRY_SITE_LATTICE_H
#define RT_LAYOUT_GEOMETRY_SITE_LATTICE_H

#include "layout/geometry/sites.h"

/* Sets `is_lattice` and, if so, the region's shape and lattice, and `cell_of`. */
retino_status rt_detect_lattice(retino_context *context, rt_sites *sites);

#endif
