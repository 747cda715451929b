#include "layout/geometry/symmetries.h"

#include "numeric/eigen.h"
#include "numeric/procrustes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A turn is a symmetry if it leaves the sites within a quarter of their spacing of other sites, as
 * a root mean square. An arbitrary shift of a close packing leaves them at 0.37. */
#define SAME_SITE 0.25
enum {
    PROBES = 256,   /* A turn is tried on so many sites, which gives that figure to within 5%. */
    REFINEMENTS = 4 /* So many fits to the closest points correct a turn that is 10 degrees off. */
};

typedef struct finder {
    const rt_sites *sites;
    rt_arena *arena;
    rt_symmetries *found;
    double centre[RT_PLACE_AXES];
    int32_t *image;
    bool *is_taken;
    rt_ranked *claims;
} finder;

/* Keeps the image unless another symmetry has the same places, as a line's mirror about itself. */
static retino_status keep_image(retino_context *context, const finder *self) {
    const rt_sites *sites = self->sites;
    rt_symmetries *found = self->found;
    for (int i = 0; i < found->count; i++) {
        int32_t same = 0;
        for (int32_t site = 0; site < sites->count; site++)
            same += rt_share_place(sites, found->image[i][site], self->image[site]);
        if (2 * same > sites->count + 1)
            return RETINO_OK;
    }
    int32_t *copy = RT_NEW(context, self->arena, int32_t, sites->count);
    RT_CHECK(self->arena->status);
    found->image[found->count++] = memcpy(copy, self->image, sizeof *copy * (size_t)sites->count);
    return RETINO_OK;
}

/* A symmetry keeps the centroid, which gives the shift that goes with a turn. */
static retino_status try_on_lattice(retino_context *context, const finder *self,
                                    const rt_motion *turn) {
    const rt_sites *sites = self->sites;
    for (int32_t site = 0; site < sites->count; site++) {
        rt_lattice_point point = rt_point_of(&sites->region, sites->cell_of[site]), image = {{0}};
        for (int to = 0; to < sites->axes; to++) {
            double at = self->centre[to];
            for (int from = 0; from < sites->axes; from++)
                at += turn->turn[to][from] * (point.at[from] - self->centre[from]);
            image.at[to] = (int32_t)floor(at + 0.5);
        }
        int32_t cell = rt_site_at(&sites->region, image);
        if (cell == RT_NO_SITE)
            return RETINO_OK;
        self->image[site] = sites->site_in[cell];
    }
    return keep_image(context, self);
}

static rt_ranked nearest_to_image(const rt_sites *sites, const rt_similarity *motion, int32_t site,
                                  rt_ranked *list, int32_t length) {
    double point[RT_PLACE_AXES];
    memcpy(point, rt_site_point(sites, site), sizeof *point * (size_t)sites->axes);
    rt_apply_similarity(motion, point);
    rt_kd_nearest(&sites->tree, point, -1, list, length);
    return *list;
}

/* Iterates closest points (Besl and McKay, 1992). Gives the mean square of the gaps, in spacings.
 */
static retino_status refine(retino_context *context, const rt_sites *sites, rt_similarity *motion,
                            double *misfit) {
    double from[PROBES * RT_PLACE_AXES], to[PROBES * RT_PLACE_AXES];
    int64_t count = RT_MIN(sites->count, PROBES), axes = sites->axes;
    size_t bytes = sizeof(double) * (size_t)axes;
    for (int round = 0;; round++) {
        *misfit = 0;
        for (int64_t i = 0; i < count; i++) {
            int32_t site = (int32_t)(i * sites->count / count);
            rt_ranked nearest = nearest_to_image(sites, motion, site, &(rt_ranked){0}, 1);
            *misfit += nearest.cost / pow(sites->spacing[site], 2) / (double)count;
            memcpy(from + i * axes, rt_site_point(sites, site), bytes);
            memcpy(to + i * axes, rt_site_point(sites, nearest.index), bytes);
        }
        if (round == REFINEMENTS || *misfit > 1)
            return RETINO_OK;
        RT_CHECK(rt_fit_similarity(context, from, to, count, sites->axes, motion));
    }
}

/* The sites that come closest to another choose first, each within its own layer if it can. */
static void match_sites(const finder *self, const rt_similarity *motion) {
    const rt_sites *sites = self->sites;
    rt_ranked near[RT_NEAR_SITES];
    int32_t length = RT_MIN(RT_NEAR_SITES, sites->count), spare = 0;
    memset(self->is_taken, 0, (size_t)sites->count);
    for (int32_t site = 0; site < sites->count; site++)
        self->claims[site] = (rt_ranked){nearest_to_image(sites, motion, site, near, 1).cost, site};
    rt_rank(self->claims, sites->count);
    for (const rt_ranked *claim = self->claims; claim < self->claims + sites->count; claim++) {
        int32_t rank = 0;
        nearest_to_image(sites, motion, claim->index, near, length);
        while (rank < length && (self->is_taken[near[rank].index] ||
                                 sites->layer[near[rank].index] != sites->layer[claim->index]))
            rank++;
        while (self->is_taken[spare])
            spare++;
        self->image[claim->index] = rank < length ? near[rank].index : spare;
        self->is_taken[self->image[claim->index]] = true;
    }
}

/* The turn is given along the axes that are the rows of `frame`. */
static retino_status try_in_space(retino_context *context, const finder *self, const double *frame,
                                  const rt_motion *turn) {
    int axes = self->sites->axes;
    rt_similarity motion = {axes};
    double misfit;
    memcpy(motion.from, self->centre, sizeof self->centre);
    memcpy(motion.to, self->centre, sizeof self->centre);
    for (int a = 0; a < axes * axes; a++)
        for (int b = 0; b < axes * axes; b++) {
            int sign = (int)turn->turn[b / axes][a / axes];
            motion.matrix[a % axes][b % axes] += frame[a] * sign * frame[b];
        }
    RT_CHECK(refine(context, self->sites, &motion, &misfit));
    if (misfit > SAME_SITE * SAME_SITE)
        return RETINO_OK;
    match_sites(self, &motion);
    return keep_image(context, self);
}

/* A mirror keeps the principal axes. Where two of those are equally long they are arbitrary, and
 * the file's own axes are the better guess, so both are tried. */
static retino_status list_frames(retino_context *context, const finder *self,
                                 double frames[2][RT_PLACE_AXES * RT_PLACE_AXES]) {
    int axes = self->sites->axes;
    double spreads[RT_PLACE_AXES];
    for (int i = 0; i < axes * axes; i++) {
        frames[0][i] = i / axes == i % axes;
        for (int32_t site = 0; site < self->sites->count; site++) {
            const double *point = rt_site_point(self->sites, site);
            frames[1][i] += (point[i / axes] - self->centre[i / axes]) *
                            (point[i % axes] - self->centre[i % axes]);
        }
    }
    return rt_dense_eigenpairs(context, axes, frames[1], spreads);
}

retino_status rt_find_symmetries(retino_context *context, rt_arena *arena, const rt_sites *sites,
                                 rt_symmetries *symmetries) {
    rt_motion turns[RT_MOST_TURNS];
    rt_lattice_region space = {{.axes = sites->axes},
                               sites->is_lattice ? sites->region.lattice : &rt_square_lattice};
    int count = rt_list_turns(&space, turns);
    *symmetries = (rt_symmetries){.image = RT_NEW_2D(context, arena, int32_t *, 2, count)};
    finder self = {sites,
                   arena,
                   symmetries,
                   .image = RT_NEW(context, arena, int32_t, sites->count),
                   .is_taken = RT_NEW(context, arena, bool, sites->count),
                   .claims = RT_NEW(context, arena, rt_ranked, sites->count)};
    RT_CHECK(arena->status);
    for (int32_t site = 0; site < sites->count; site++) {
        rt_lattice_point point = rt_point_of(&sites->region, sites->cell_of[site]);
        self.image[site] = site;
        for (int axis = 0; axis < sites->axes; axis++)
            self.centre[axis] +=
                (sites->is_lattice ? point.at[axis] : rt_site_point(sites, site)[axis]) /
                sites->count;
    }
    RT_CHECK(keep_image(context, &self));
    double frames[2][RT_PLACE_AXES * RT_PLACE_AXES] = {{0}};
    RT_CHECK(list_frames(context, &self, frames));
    for (const rt_motion *turn = turns + 1; turn < turns + count; turn++) {
        RT_CHECK(sites->is_lattice ? try_on_lattice(context, &self, turn)
                                   : try_in_space(context, &self, frames[0], turn));
        if (!sites->is_lattice)
            RT_CHECK(try_in_space(context, &self, frames[1], turn));
    }
    return RETINO_OK;
}

retino_status rt_count_symmetries(retino_context *context, const rt_sites *sites,
                                  const int32_t *fixed, int32_t fixed_count, int *ways) {
    rt_arena arena = {0};
    rt_symmetries all;
    retino_status status = rt_find_symmetries(context, &arena, sites, &all);
    *ways = 0;
    for (int i = 0; status == RETINO_OK && i < all.count; i++) {
        bool holds = true;
        for (int32_t at = 0; holds && at < fixed_count; at++)
            holds = rt_share_place(sites, all.image[i][fixed[at]], fixed[at]);
        *ways += holds;
    }
    rt_arena_free(&arena);
    return status;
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
