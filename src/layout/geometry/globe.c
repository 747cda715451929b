#include "layout/geometry/globe.h"

#include "core/arena.h"
#include "numeric/ranking.h"

#define RADIUS (180 / M_PI)
#define GRAIN 1e-9 /* in degrees; rounding to it makes all the names of a pole one point */

/* In degrees. A plane serves up to half the way round, or a sixth of it near a pole. */
#define WIDEST_REGION 180
#define WIDEST_POLAR_REGION 60
#define POLAR 70
/* A lattice serves until it nearly closes on itself, or reaches a pole. */
#define WIDEST_LATTICE 300
#define POLAR_LATTICE 89

retino_status rt_measure_extent(retino_context *context, const double *points, int64_t count,
                                rt_globe_extent *extent) {
    rt_arena arena = {0};
    rt_ranked *meridians = RT_NEW(context, &arena, rt_ranked, count + 1);
    RT_CHECK(arena.status);
    int64_t known = 0;
    *extent = (rt_globe_extent){0};
    for (int32_t i = 0; i < count; i++) {
        const double *point = points + 2 * (int64_t)i;
        if (!isfinite(point[0] + point[1]))
            continue;
        meridians[known++] = (rt_ranked){point[1] - 360 * floor(point[1] / 360), i};
        extent->polar = fmax(extent->polar, fabs(point[0]));
    }
    rt_rank(meridians, known);
    double widest = 0;
    for (int64_t i = 0; i < known; i++) {
        double gap =
            meridians[i].cost - (i ? meridians[i - 1].cost : meridians[known - 1].cost - 360);
        double longitude = points[2 * (int64_t)meridians[i].index + 1];
        /* Among equal gaps, the file's own seam is kept. */
        if (gap > widest + GRAIN || (gap > widest - GRAIN && longitude < extent->west))
            *extent = (rt_globe_extent){longitude, 360 - gap, extent->polar};
        widest = fmax(widest, gap);
    }
    rt_arena_free(&arena);
    return RETINO_OK;
}

double rt_unwrap_longitude(const rt_globe_extent *extent, double longitude) {
    return longitude - 360 * round((longitude - extent->west - extent->span / 2) / (360 + GRAIN));
}

bool rt_is_global(const rt_globe_extent *extent, bool is_lattice) {
    double polar = is_lattice ? POLAR_LATTICE : POLAR;
    double widest = is_lattice ? WIDEST_LATTICE : WIDEST_REGION;
    return extent->span > (extent->polar > polar ? WIDEST_POLAR_REGION : widest);
}

void rt_lift_to_globe(const double *point, double *in_space) {
    double latitude = point[0] / RADIUS, longitude = point[1] / RADIUS;
    double unit[] = {sin(latitude), cos(latitude) * sin(longitude), cos(latitude) * cos(longitude)};
    for (int axis = 0; axis < 3; axis++)
        in_space[axis] = round(unit[axis] * (RADIUS / GRAIN)) * GRAIN;
}
