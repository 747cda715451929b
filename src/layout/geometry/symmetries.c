#include "layout/geometry/symmetries.h"

#include "core/random.h"

#include <stdio.h>

#define SAME_SITE 0.25 /* of the spacing */

/* A symmetry keeps the centroid, which gives the shift that goes with a turn. */
static int32_t image_on_lattice(const rt_sites *sites, const rt_motion *turn, const double *centre,
                                int32_t site) {
    rt_lattice_point point = rt_point_of(&sites->region, sites->cell_of[site]), image = {{0}};
    for (int to = 0; to < sites->axes; to++) {
        double at = centre[to];
        for (int from = 0; from < sites->axes; from++)
            at += turn->turn[to][from] * (point.at[from] - centre[from]);
        image.at[to] = (int32_t)lround(at);
    }
    int32_t cell = rt_site_at(&sites->region, image);
    return cell == RT_NO_SITE ? RT_NO_SITE : sites->site_in[cell];
}

static int32_t image_in_space(const rt_sites *sites, const rt_motion *turn, const double *centre,
                              int32_t site) {
    double image[RT_PLACE_AXES] = {0};
    for (int to = 0; to < sites->axes; to++) {
        image[to] = centre[to];
        for (int from = 0; from < sites->axes; from++)
            image[to] += turn->turn[to][from] * (rt_site_point(sites, site)[from] - centre[from]);
    }
    rt_ranked nearest;
    rt_kd_nearest(&sites->tree, image, -1, &nearest, 1);
    if (rt_share_place(sites, nearest.index, site))
        nearest.index = site;
    return sqrt(nearest.cost) <= SAME_SITE * sites->spacing[site] ? nearest.index : RT_NO_SITE;
}

static void find_centre(const rt_sites *sites, double *centre) {
    for (int32_t site = 0; site < sites->count; site++) {
        rt_lattice_point point = rt_point_of(&sites->region, sites->cell_of[site]);
        for (int axis = 0; axis < sites->axes; axis++)
            centre[axis] +=
                (sites->is_lattice ? point.at[axis] : rt_site_point(sites, site)[axis]) /
                sites->count;
    }
}

static int32_t image_of(const rt_sites *sites, const rt_motion *turn, const double *centre,
                        int32_t site) {
    return (sites->is_lattice ? image_on_lattice : image_in_space)(sites, turn, centre, site);
}

static int list_site_turns(const rt_sites *sites, rt_motion *turns) {
    rt_lattice_region space = {{.axes = sites->axes},
                               sites->is_lattice ? sites->region.lattice : &rt_square_lattice};
    return rt_list_turns(&space, turns);
}

int rt_count_site_turns(const rt_sites *sites) {
    rt_motion turns[RT_MOST_TURNS];
    return list_site_turns(sites, turns);
}

bool rt_site_symmetry(const rt_sites *sites, int turn, int32_t *image) {
    rt_motion turns[RT_MOST_TURNS];
    double centre[RT_PLACE_AXES] = {0};
    uint64_t unmatched = 0;
    list_site_turns(sites, turns);
    find_centre(sites, centre);
    for (int32_t site = 0; site < sites->count; site++) {
        if ((image[site] = image_of(sites, &turns[turn], centre, site)) == RT_NO_SITE)
            return false;
        unmatched += rt_hash(0, (uint64_t)site) - rt_hash(0, (uint64_t)image[site]);
    }
    /* Two close sites may have one image, and then the sums of hashes differ. */
    return unmatched == 0;
}

int rt_count_symmetries(const rt_sites *sites, const int32_t *fixed, int32_t fixed_count) {
    double centre[RT_PLACE_AXES] = {0};
    rt_motion turns[RT_MOST_TURNS];
    find_centre(sites, centre);
    int ways = 0, idle = 0;
    for (int i = 0, count = list_site_turns(sites, turns); i < count; i++) {
        bool holds = true, moves = false;
        for (int32_t at = 0; holds && at < fixed_count; at++)
            holds = image_of(sites, &turns[i], centre, fixed[at]) == fixed[at];
        for (int32_t site = 0; holds && site < sites->count; site++) {
            int32_t to = image_of(sites, &turns[i], centre, site);
            holds = to != RT_NO_SITE;
            moves = moves || to != site;
        }
        ways += holds;
        idle += holds && !moves; /* as a line's mirror about itself */
    }
    return RT_MAX(ways / RT_MAX(idle, 1), 1);
}

const char *rt_describe_symmetries(retino_context *context, rt_arena *arena, int ways,
                                   const char *whose) {
    char text[128] = "none";
    if (ways == 2)
        snprintf(text, sizeof text, "2: one mirror or half turn %s fits as well", whose);
    else if (ways > 2)
        snprintf(text, sizeof text, "%d: the mirrors and turns %s fit equally well", ways, whose);
    return rt_copy_text(context, arena, text);
}
