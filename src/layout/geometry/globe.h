/* Places in longitude and latitude. A region is taken for a plane, and anything wider for what it
 * is. Points are (latitude, longitude), in degrees. */
#ifndef RT_LAYOUT_GEOMETRY_GLOBE_H
#define RT_LAYOUT_GEOMETRY_GLOBE_H

#include "core/context.h"

typedef struct rt_globe_extent {
    double west;  /* the longitude that follows the widest gap */
    double span;  /* eastwards from there */
    double polar; /* the latitude farthest from the equator, without its sign */
} rt_globe_extent;

/* Points with a NaN are left out. */
retino_status rt_measure_extent(retino_context *context, const double *points, int64_t count,
                                rt_globe_extent *extent);

/* The same meridian, numbered so that the extent has no jump. */
double rt_unwrap_longitude(const rt_globe_extent *extent, double longitude);

/* Whether a plane would bend the distances too much. A lattice bears more, as its search needs
 * only to know which sites touch. */
bool rt_is_global(const rt_globe_extent *extent, bool is_lattice);

/* To three coordinates, on a sphere on which a degree has the length 1. */
void rt_lift_to_globe(const double *point, double *in_space);

#endif
