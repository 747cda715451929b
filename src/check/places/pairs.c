#include "check/places/pairs.h"

#include "core/random.h"
#include "manifold/space.h"

enum {
    COLUMNS_DRAWN = 300, /* of those that moved, and as many of the others */
    PARTNERS_DRAWN = 3,
    STRANGERS_DRAWN = 4
};

/* Among a site's nearest: all that touch it, and then ever fewer. */
static const int near_ranks[] = {0, 1, 2, 3, 6, 12, 22};

static void add_pair(const rt_fresh_fit *fresh, const rt_map_repair *repair, int32_t a, int32_t b,
                     rt_faults *faults) {
    const rt_sites *sites = fresh->judge.sites;
    const int32_t *maps[] = {repair->given.placed.site_of, repair->repaired.placed.site_of};
    if (b == RT_NO_COLUMN || b == a)
        return;
    float *pair = faults->pairs + RT_PAIR_VALUES * faults->pair_count++;
    pair[0] = (float)rt_correlation(&fresh->graph.columns, a, b);
    for (int i = 0; i < 2; i++)
        pair[1 + i] = (float)(sqrt(rt_squared_gap(rt_site_point(sites, maps[i][a]),
                                                  rt_site_point(sites, maps[i][b]), sites->axes)) /
                              sites->pitch);
}

static void add_column(const rt_fresh_fit *fresh, const rt_map_repair *repair, int32_t a,
                       rt_faults *faults) {
    const rt_sites *sites = fresh->judge.sites;
    const rt_partners *partners = &fresh->graph.partners;
    const rt_assignment *given = &repair->given.placed, *now = &repair->repaired.placed;
    for (int i = 0; i < RT_COUNT_OF(near_ranks) && near_ranks[i] < sites->near_count; i++) {
        int32_t old =
            given->column_at[rt_near_sites(sites, given->site_of[a])[near_ranks[i]].index];
        int32_t own = now->column_at[rt_near_sites(sites, now->site_of[a])[near_ranks[i]].index];
        add_pair(fresh, repair, a, old, faults);
        if (own != old)
            add_pair(fresh, repair, a, own, faults);
    }
    for (int rank = 0; rank < RT_MIN(PARTNERS_DRAWN, partners->length); rank++)
        add_pair(fresh, repair, a, rt_partners_of(partners, a)[rank].index, faults);
    for (uint64_t i = 0; i < STRANGERS_DRAWN; i++)
        add_pair(fresh, repair, a, (int32_t)(rt_hash(i, (uint64_t)a) % (uint64_t)now->columns),
                 faults);
}

retino_status rt_sample_pairs(retino_context *context, const rt_fresh_fit *fresh,
                              const rt_map_repair *repair, rt_check *check) {
    int32_t columns = fresh->graph.columns.count, drawn[2] = {0};
    int64_t each = 2 * RT_COUNT_OF(near_ranks) + PARTNERS_DRAWN + STRANGERS_DRAWN;
    check->faults.pairs = RT_NEW_2D(context, check->arena, float,
                                    RT_MIN(columns, 2 * COLUMNS_DRAWN) * each, RT_PAIR_VALUES);
    RT_CHECK(check->arena->status);
    for (int32_t draw = 0; draw < columns; draw++) {
        int32_t a = rt_drawn_column(&fresh->graph.columns, draw);
        if (drawn[repair->given.placed.site_of[a] != repair->repaired.placed.site_of[a]]++ <
            COLUMNS_DRAWN)
            add_column(fresh, repair, a, &check->faults);
    }
    return RETINO_OK;
}
