/* Known sites, with a cell of an image for each. */
#ifndef RT_LAYOUT_GEOMETRY_SITES_H
#define RT_LAYOUT_GEOMETRY_SITES_H

#include "layout/geometry/lattice.h"
#include "layout/geometry/places.h"
#include "numeric/graphs/graph.h"
#include "numeric/kd_tree.h"

#define RT_NEAR_SITES 24 /* as many as the site search ties together */

typedef struct rt_sites {
    const retino_places *places;
    int32_t count;
    int axes; /* of the points; on the globe, one more than the region and the file have */
    int kind; /* of place that was read */
    int32_t *record_of; /* each site's entry among the places */
    double *points;     /* count x axes, in the same unit along each */
    rt_kd_tree tree;
    int near_count;
    rt_ranked *near; /* per site, its nearest others and their distances */
    double *spacing; /* the mean distance to the nearest six */
    /* Sites that share a place are layers 0, 1, ..., which count as lying a little apart. */
    int32_t layers, *layer;
    double pitch, least_gap; /* the median and the least distance from a place to the next */
    rt_pieces parts;         /* between gaps and shanks */
    rt_pieces layer_parts;   /* and between layers, where there are several */
    /* Only the sites' cells are open. Unless they lie on a lattice, those serve only to draw. */
    rt_lattice_region region;
    bool is_lattice;
    int32_t *cell_of, *site_in;
} rt_sites;

/* Leaves out the entries that have no place. `lattice` says how to read rows and columns. */
retino_status rt_prepare_sites(retino_context *context, rt_arena *arena,
                               const retino_places *places, const rt_lattice *lattice,
                               rt_sites *sites);

/* Some of the sites, at least two, as an array of their own. Its cells are its own too. */
retino_status rt_select_sites(retino_context *context, rt_arena *arena, const rt_sites *whole,
                              const int32_t *chosen, int32_t count, rt_sites *sites);

/* Every cell of a region, which has at most RT_PLACE_AXES axes. They have no places. */
retino_status rt_sites_of_region(retino_context *context, rt_arena *arena,
                                 const rt_lattice_region *region, rt_sites *sites);

/* Finds the near sites anew, with distances along the first axis multiplied by `stretch`, and
 * perhaps with the layers far apart. */
retino_status rt_measure_anew(retino_context *context, rt_arena *arena, double stretch,
                              bool parts_layers, rt_sites *sites);

bool rt_share_place(const rt_sites *sites, int32_t a, int32_t b);

static inline const rt_place_record *rt_site_record(const rt_sites *sites, int32_t site) {
    return rt_record_at(sites->places, sites->record_of[site]);
}

static inline const double *rt_site_point(const rt_sites *sites, int64_t site) {
    return sites->points + site * sites->axes;
}

static inline const rt_ranked *rt_near_sites(const rt_sites *sites, int64_t site) {
    return sites->near + site * sites->near_count;
}

/* The site's coordinates as its file gave them, or the place of its cell. */
void rt_site_position(const rt_sites *sites, int32_t site, double *position);

#endif
