#include "layout/seating.h"

#include "layout/board.h"
#include "layout/bonds.h"
#include "manifold/space.h"

#include <string.h>

#define RANK_SCALE 6.0
#define LEAST_TIE 0.04
#define CORE 0.1
#define TABLED_SITES 2048

float rt_compute_closeness(const rt_sites *sites, int32_t a, int32_t b) {
    /* Only spread columns meet on one site, and that earns them nothing. */
    if (a == b)
        return 0;
    double squared = rt_squared_gap(rt_site_point(sites, a), rt_site_point(sites, b), sites->axes);
    return -logf((float)(sqrt(squared / (sites->spacing[a] * sites->spacing[b])) + CORE));
}

static int rank_of(const rt_partners *partners, int32_t column, int32_t other) {
    int rank = 0;
    while (rank < partners->length && rt_partners_of(partners, column)[rank].index != other)
        rank++;
    return rank;
}

/* Direct affinity tells next-door neighbours, and the ranks of the plain correlations keep the
 * wider order. Neither depends on how smooth the signal is in that part of the array. */
static retino_status tie_columns(retino_context *context, rt_arena *arena, const rt_live *live,
                                 rt_graph *ties) {
    retino_status status;
    rt_arena scratch = {0};
    const rt_partners *partners = &live->partners;
    int32_t columns = live->columns.count;
    rt_graph affinity;
    RT_TRY(rt_affinity_graph(context, &scratch, &live->columns, partners, &affinity));
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, columns, partners->length);
    RT_TRY(scratch.status);
    int64_t count = 0;
    for (int32_t column = 0; column < columns; column++) {
        for (int rank = 0; rank < partners->length; rank++) {
            rt_ranked partner = rt_partners_of(partners, column)[rank];
            double weight =
                sqrtf(rt_graph_weight(&affinity, column, partner.index)) +
                exp(-(rank + rank_of(partners, partner.index, column)) / (2 * RANK_SCALE));
            if (weight > LEAST_TIE && partner.cost < 0)
                edges[count++] = (rt_edge){column, partner.index, (float)weight};
        }
    }
    RT_TRY(rt_graph_build(context, arena, columns, edges, count, RT_KEEP_LEAST, ties));
    rt_normalise_bonds(ties);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_furnish_room(retino_context *context, rt_arena *arena, const rt_live *live,
                              const rt_sites *sites, rt_room *room) {
    int32_t count = sites->count;
    *room = (rt_room){sites};
    if (count <= TABLED_SITES)
        room->closeness = RT_NEW_2D(context, arena, float, count, count);
    RT_CHECK(arena->status);
    for (int32_t pair = 0; room->closeness && pair < count * count; pair++)
        room->closeness[pair] = rt_compute_closeness(sites, pair / count, pair % count);
    return tie_columns(context, arena, live, &room->ties);
}

retino_status rt_new_seating(retino_context *context, rt_arena *arena, const rt_room *room,
                             const int32_t *site_of, rt_seating *seating) {
    int32_t columns = room->ties.vertices;
    *seating = (rt_seating){room, RT_NEW(context, arena, int32_t, columns),
                            RT_NEW(context, arena, int32_t, room->sites->count)};
    RT_CHECK(arena->status);
    memset(seating->column_at, RT_NO_COLUMN, sizeof(int32_t) * (size_t)room->sites->count);
    for (int32_t column = 0; column < columns; column++)
        seating->column_at[seating->site_of[column] = site_of[column]] = column;
    return RETINO_OK;
}

void rt_reseat(rt_seating *seating, int32_t column, int32_t site) {
    int32_t from = seating->site_of[column], other = seating->column_at[site];
    seating->column_at[from] = other;
    if (other != RT_NO_COLUMN)
        seating->site_of[other] = from;
    seating->column_at[site] = column;
    seating->site_of[column] = site;
}

/* Two that swap stay as far apart as they were. */
static float one_way_gain(const rt_seating *seating, int32_t column, int32_t from, int32_t to) {
    const rt_room *room = seating->room;
    float gain = 0;
    RT_EACH_LINK (tie, &room->ties, column) {
        int32_t site = seating->site_of[tie->to];
        if (site != to)
            gain += tie->weight * (rt_closeness(room, to, site) - rt_closeness(room, from, site));
    }
    return gain;
}

double rt_reseating_gain(const rt_seating *seating, int32_t column, int32_t site) {
    int32_t from = seating->site_of[column], other = seating->column_at[site];
    return one_way_gain(seating, column, from, site) +
           (other == RT_NO_COLUMN ? 0 : one_way_gain(seating, other, site, from));
}

double rt_seating_score(const rt_seating *seating) {
    const rt_room *room = seating->room;
    double score = 0;
    for (int32_t column = 0; column < room->ties.vertices; column++) {
        RT_EACH_LINK (tie, &room->ties, column) {
            score += tie->weight *
                     rt_closeness(room, seating->site_of[column], seating->site_of[tie->to]);
        }
    }
    return score / 2;
}

/* A site near the column's own, or near that of a column it is tied to. */
static int32_t propose_site(rt_seating *seating, int32_t column) {
    const rt_room *room = seating->room;
    const int64_t *start = room->ties.start + column;
    int32_t ties = (int32_t)(start[1] - start[0]);
    int32_t draw = rt_random_below(&seating->random, 2 * ties + 1);
    int32_t around = seating->site_of[draw < ties ? room->ties.links[*start + draw].to : column];
    return rt_near_sites(room->sites,
                         around)[rt_random_below(&seating->random, room->sites->near_count)]
        .index;
}

void rt_anneal_seating(retino_context *context, int worker, rt_seating *seating, int sweeps,
                       double heat) {
    const bool *is_pinned = seating->room->is_pinned;
    for (int sweep = 1; sweep <= sweeps && !rt_task_cancelled(context, worker); sweep++) {
        double temperature = heat * fmax(1 - 1.1 * sweep / sweeps, 0);
        for (int32_t column = 0; column < seating->room->ties.vertices; column++) {
            int32_t site = propose_site(seating, column), other = seating->column_at[site];
            if (other == column ||
                (is_pinned && (is_pinned[column] || (other != RT_NO_COLUMN && is_pinned[other]))))
                continue;
            if (rt_reseating_gain(seating, column, site) >
                temperature * log(rt_random_between(&seating->random, 1e-12, 1)))
                rt_reseat(seating, column, site);
        }
    }
    seating->score = rt_seating_score(seating);
}
