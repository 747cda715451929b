/* By chains of nearest neighbours (Murtagh, 1983), which need no matrix over the pairs. */
#include "som/clusters.h"

#include "core/pool.h"
#include "core/shape.h"
#include "manifold/metrics.h"
#include "numeric/disjoint_sets.h"
#include "numeric/ranking.h"

#include <string.h>

#define BAND 256
#define MOST_CHOSEN 40

/* A cluster goes by one of its units. */
typedef struct merger {
    int64_t units, columns;
    double *means, *sizes; /* 0 for a cluster that has been merged into another */
    int32_t *chain, length;
    rt_ranked *nearest; /* per band, to the chain's last */
    rt_ranked *merges;  /* the cost, and the cluster that ended */
    int32_t *joined_to;
} merger;

/* The root of what merging adds to the sum of squares. */
static double cost_of(const merger *self, int32_t a, int32_t b) {
    return sqrt(self->sizes[a] * self->sizes[b] / (self->sizes[a] + self->sizes[b])) *
           rt_metrics[RETINO_METRIC_EUCLIDEAN].between(
               self->means + a * self->columns, self->means + b * self->columns, self->columns);
}

static void search_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const merger *self = argument;
    int32_t last = self->chain[self->length - 1];
    rt_shortlist_clear(self->nearest + band, 1);
    for (int32_t other = (int32_t)band * BAND; other < RT_MIN((band + 1) * BAND, self->units);
         other++)
        if (other != last && self->sizes[other] > 0)
            rt_shortlist_offer(self->nearest + band, 1,
                               (rt_ranked){cost_of(self, last, other), other});
}

static void merge(const merger *self, int32_t ended, int32_t kept) {
    double share = self->sizes[ended] / (self->sizes[ended] + self->sizes[kept]);
    for (int64_t i = 0; i < self->columns; i++)
        self->means[kept * self->columns + i] += share * (self->means[ended * self->columns + i] -
                                                          self->means[kept * self->columns + i]);
    self->sizes[kept] += self->sizes[ended];
    self->sizes[ended] = 0;
    self->joined_to[ended] = kept;
}

static retino_status merge_all(retino_context *context, merger *self) {
    int64_t bands = rt_ceil_div(self->units, BAND);
    for (int64_t merged = 0; merged < self->units - 1;) {
        RT_CHECK(rt_progress(context, "clustering", (double)merged / (double)self->units));
        /* A merge keeps the lower number, so cluster 0 lasts. */
        if (self->length == 0)
            self->chain[self->length++] = 0;
        RT_CHECK(rt_parallel(context, bands, search_band, self));
        for (int64_t band = 1; band < bands; band++)
            rt_shortlist_offer(self->nearest, 1, self->nearest[band]);
        int32_t last = self->chain[self->length - 1];
        int32_t before = self->length > 1 ? self->chain[self->length - 2] : -1;
        /* The margin keeps rounding from leading the chain back into itself. */
        if (before < 0 || self->nearest->cost < (1 - 1e-12) * cost_of(self, last, before) - 1e-12) {
            self->chain[self->length++] = self->nearest->index;
            continue;
        }
        self->merges[merged++] = (rt_ranked){cost_of(self, last, before), RT_MAX(last, before)};
        merge(self, RT_MAX(last, before), RT_MIN(last, before));
        self->length -= 2;
    }
    return RETINO_OK;
}

/* Where the cost of merging leaps most. Two groups often lie farthest apart, and tell least. */
static int32_t choose_count(const merger *self) {
    int32_t best = (int32_t)RT_MIN(self->units, 2);
    double steepest = 0;
    for (int32_t count = 2; count <= RT_MIN(MOST_CHOSEN, self->units / 2); count++) {
        const rt_ranked *next = self->merges + self->units - count;
        double leap = log((next[0].cost + 1e-300) / (next[-1].cost + 1e-300)) * log(count);
        best = leap > steepest ? count : best;
        steepest = fmax(steepest, leap);
    }
    return best;
}

/* Gives each unit its place among those that are clustered, and moves those to the front. */
static int32_t gather_units(const rt_map *map, double *working, const int64_t *hits, double wanted,
                            int32_t *place_of, int32_t *likest) {
    int32_t count = 0, used = 0;
    for (int32_t unit = 0; unit < map->units; unit++)
        used += hits[unit] > 0;
    for (int32_t unit = 0; unit < map->units; unit++) {
        rt_ranked best = {hits[unit] > 0 || used < fmax(wanted, 1) ? -1 : INFINITY, unit};
        for (int32_t other = 0; best.cost >= 0 && other < map->units; other++)
            if (hits[other] > 0)
                rt_shortlist_offer(&best, 1,
                                   (rt_ranked){rt_metrics[RETINO_METRIC_EUCLIDEAN].between(
                                                   working + unit * map->columns,
                                                   working + other * map->columns, map->columns),
                                               other});
        likest[unit] = best.index;
    }
    for (int32_t unit = 0; unit < map->units; unit++)
        if (likest[unit] == unit)
            memmove(working + (place_of[unit] = count++) * map->columns,
                    working + unit * map->columns, sizeof *working * (size_t)map->columns);
    for (int32_t unit = 0; unit < map->units; unit++)
        place_of[unit] = place_of[likest[unit]];
    return count;
}

retino_status rt_cluster_units(retino_context *context, const rt_map *map, double *working,
                               const int64_t *hits, retino_model *model) {
    double wanted = retino_model_number(model, "clusters");
    if (!(wanted >= 1 || wanted == RETINO_AUTO))
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    rt_disjoint_sets sets;
    int32_t units = (int32_t)map->units;
    merger self = {units,
                   map->columns,
                   working,
                   RT_NEW(context, &arena, double, units),
                   RT_NEW(context, &arena, int32_t, units + 1),
                   .nearest = RT_NEW(context, &arena, rt_ranked, rt_ceil_div(units, BAND)),
                   .merges = RT_NEW(context, &arena, rt_ranked, units),
                   .joined_to = RT_NEW(context, &arena, int32_t, units)};
    int32_t *number_of = RT_NEW(context, &arena, int32_t, units), count = 0;
    int32_t *place_of = RT_NEW_2D(context, &arena, int32_t, 2, units);
    int32_t *clusters = rt_model_add(context, model, "unit_clusters", RT_ENTRY_ARRAY, RETINO_INT32,
                                     rt_shape_2d(map->height, map->width));
    RT_TRY(model->arena.status);
    RT_TRY(rt_new_disjoint_sets(context, &arena, units, &sets));
    self.units = gather_units(map, working, hits, wanted, place_of, place_of + units);
    for (int32_t unit = 0; unit < units; unit++)
        self.sizes[unit] = 1;
    RT_TRY(merge_all(context, &self));
    rt_rank(self.merges, self.units - 1);
    wanted = wanted == RETINO_AUTO ? choose_count(&self) : wanted;
    for (int32_t i = 0; i < (double)self.units - wanted; i++)
        rt_join_sets(&sets, self.merges[i].index, self.joined_to[self.merges[i].index], false,
                     units);
    for (int32_t unit = 0; unit < units; unit++) {
        int32_t *number = &number_of[rt_set_of(&sets, place_of[unit])];
        *number = *number ? *number : ++count;
        clusters[unit] = *number - 1;
    }
    rt_model_add_integer(context, model, "cluster_count", count);
cleanup:
    rt_arena_free(&arena);
    return status;
}
