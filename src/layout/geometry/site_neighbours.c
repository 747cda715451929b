#include "layout/geometry/site_neighbours.h"

#include "manifold/space.h"

#include <string.h>

#define SPACING_SITES 6  /* the ring around a site in a close packing */
#define SAME_PLACE 1e-40 /* a squared distance */
#define LAYER_GAP 0.5    /* in pitches; a probe is thinner than its sites lie apart */
#define FAR_LAYER_GAP 12 /* in pitches; beyond the near sites, even on a line */
#define GAP                                                                                        \
    3.5 /* times the longest step to a nearest site; a shank's columns lie up to 3 apart           \
         */

bool rt_share_place(const rt_sites *sites, int32_t a, int32_t b) {
    return rt_squared_gap(rt_site_point(sites, a), rt_site_point(sites, b), sites->axes) <
           SAME_PLACE;
}

/* The layers go by the file's order, with a probe's back last. `found` is scratch. */
static retino_status find_layers(retino_context *context, rt_sites *self, rt_ranked *found,
                                 rt_ranked *gaps) {
    self->layers = 1;
    memset(self->layer, -1, sizeof(int32_t) * (size_t)self->count);
    int32_t places = 0;
    for (int32_t site = 0; site < self->count; site++) {
        if (self->layer[site] >= 0)
            continue;
        RT_CHECK(rt_poll(context));
        int32_t count = rt_kd_within(&self->tree, rt_site_point(self, site), SAME_PLACE, found);
        for (int32_t i = 0; i < count; i++)
            found[i].cost = count > 1 && rt_site_record(self, found[i].index)->is_on_back;
        rt_rank(found, count);
        for (int32_t i = 0; i < count; i++)
            self->layer[found[i].index] = i;
        self->layers = RT_MAX(self->layers, count);
        if (count < self->count)
            rt_kd_nearest(&self->tree, rt_site_point(self, site), site, found, count);
        gaps[places++].cost = count < self->count ? sqrt(found[count - 1].cost) : 1;
    }
    rt_rank(gaps, places);
    self->least_gap = gaps->cost;
    self->pitch = gaps[places / 2].cost;
    return RETINO_OK;
}

/* The layers lie along one more axis, `layer_gap` pitches apart. */
static retino_status list_near_sites(retino_context *context, rt_arena *arena, double stretch,
                                     double layer_gap, rt_sites *self) {
    retino_status status;
    rt_arena scratch = {0};
    int64_t dims = self->axes + (self->layers > 1);
    double *points = RT_NEW_2D(context, &scratch, double, self->count, dims);
    self->near_count = RT_MIN(RT_NEAR_SITES, self->count - 1);
    self->near = RT_NEW_2D(context, arena, rt_ranked, self->count, self->near_count);
    self->spacing = RT_NEW(context, arena, double, self->count);
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    for (int64_t site = 0; site < self->count; site++) {
        points[(site + 1) * dims - 1] = self->layer[site] * layer_gap * self->pitch;
        memcpy(points + site * dims, rt_site_point(self, site),
               sizeof *points * (size_t)self->axes);
        points[site * dims] *= stretch;
    }
    rt_kd_tree tree = self->tree;
    if (self->layers > 1 || stretch != 1)
        RT_TRY(
            rt_kd_build(context, &scratch, points, self->count, (int)dims, RT_KD_SQUARED, &tree));
    for (int32_t site = 0; site < self->count; site++) {
        rt_ranked *near = self->near + (int64_t)site * self->near_count;
        RT_TRY(rt_poll(context));
        rt_kd_nearest(&tree, points + site * dims, site, near, self->near_count);
        for (int i = 0; i < self->near_count; i++) {
            near[i].cost = sqrt(near[i].cost);
            if (i < SPACING_SITES)
                self->spacing[site] += near[i].cost / RT_MIN(SPACING_SITES, self->near_count);
        }
    }
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_find_near_sites(retino_context *context, rt_arena *arena, rt_sites *sites) {
    rt_ranked *scratch = RT_NEW_2D(context, arena, rt_ranked, 2, sites->count);
    sites->layer = RT_NEW(context, arena, int32_t, sites->count);
    RT_CHECK(arena->status);
    RT_CHECK(rt_kd_build(context, arena, sites->points, sites->count, sites->axes, RT_KD_SQUARED,
                         &sites->tree));
    RT_CHECK(find_layers(context, sites, scratch, scratch + sites->count));
    return list_near_sites(context, arena, 1, LAYER_GAP, sites);
}

retino_status rt_measure_anew(retino_context *context, rt_arena *arena, double stretch,
                              bool parts_layers, rt_sites *sites) {
    return list_near_sites(context, arena, stretch, parts_layers ? FAR_LAYER_GAP : LAYER_GAP,
                           sites);
}

retino_status rt_refuse_stray_twins(retino_context *context, const rt_sites *sites) {
    int32_t places = 0, shared = 0;
    for (int32_t site = 0; site < sites->count; site++) {
        places += sites->layer[site] == 0;
        shared += sites->layer[site] == 1;
    }
    if (shared == 0 || (places > 1 && 2 * shared > places))
        return RETINO_OK;
    for (int32_t site = 0; site < sites->count; site++) {
        const rt_place_record *own = rt_site_record(sites, site);
        for (int32_t other = 0; sites->layer[site] > 0 && other < site; other++) {
            const rt_place_record *twin = rt_site_record(sites, other);
            /* A map of the globe may have its seam twice, as -180 and 180. */
            if (rt_share_place(sites, site, other) && twin->shank == own->shank &&
                twin->is_on_back == own->is_on_back &&
                !(sites->places->is_in_degrees && twin->at[RT_POINTS][0] != own->at[RT_POINTS][0]))
                return RT_FAIL_AT(context, sites->places, own,
                                  "the place is that of %s %" PRId64 " too",
                                  sites->places->line_word, twin->line);
        }
    }
    return RETINO_OK;
}

static retino_status split(retino_context *context, rt_arena *arena, const rt_sites *sites,
                           bool by_layer, rt_pieces *parts) {
    retino_status status;
    rt_arena scratch = {0};
    rt_graph graph;
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, sites->count, sites->near_count);
    RT_TRY(scratch.status);
    double step = sites->pitch;
    for (int32_t site = 0; site < sites->count; site++)
        step = fmax(step, rt_near_sites(sites, site)->cost);
    int64_t count = 0;
    for (int32_t site = 0; site < sites->count; site++) {
        for (int i = 0; i < sites->near_count; i++) {
            rt_ranked near = rt_near_sites(sites, site)[i];
            if (near.cost <= GAP * step &&
                rt_site_record(sites, site)->shank == rt_site_record(sites, near.index)->shank &&
                (!by_layer || sites->layer[site] == sites->layer[near.index]))
                edges[count++] = (rt_edge){site, near.index, 1};
        }
    }
    RT_TRY(rt_graph_build(context, &scratch, sites->count, edges, count, RT_ADD_UP, &graph));
    status = rt_graph_pieces(context, arena, &graph, parts);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_find_site_parts(retino_context *context, rt_arena *arena, rt_sites *sites) {
    RT_CHECK(split(context, arena, sites, false, &sites->parts));
    if (sites->layers == 1)
        return RETINO_OK;
    rt_sites apart = *sites;
    RT_CHECK(rt_measure_anew(context, arena, 1, true, &apart));
    return split(context, arena, &apart, true, &sites->layer_parts);
}
