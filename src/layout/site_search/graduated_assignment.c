#include "layout/site_search/graduated_assignment.h"

#include "layout/site_search/tuning.h"

#include <string.h>

enum {
    SLOTS = 16
};

#define EXTREME 1e12F /* bounds a price, so that no sum leaves the range of a float */

/* A column's shares of one site and of those nearest to it. Where there are too few sites, the
 * slots left over name one past the last. */
typedef struct spread {
    int32_t site[SLOTS];
    float share[SLOTS], worth[SLOTS], weight[SLOTS];
} spread;

struct rt_graduation {
    const rt_judge *judge;
    const bool *is_pinned;
    int32_t columns, sites;
    spread *spreads;
    float *price, *demand; /* per site; a price under 1 rations it */
    float *field;
    rt_ranked *claims;
};

retino_status rt_new_graduation(retino_context *context, rt_arena *arena, const rt_judge *judge,
                                rt_graduation **scratch) {
    int32_t columns = judge->ties.vertices, sites = judge->sites->count;
    *scratch = RT_NEW(context, arena, rt_graduation, 1);
    RT_CHECK(arena->status);
    **scratch = (rt_graduation){.judge = judge,
                                .columns = columns,
                                .sites = sites,
                                .spreads = RT_NEW(context, arena, spread, columns),
                                .price = RT_NEW(context, arena, float, sites + 1),
                                .demand = RT_NEW(context, arena, float, sites + 1),
                                .field = RT_NEW(context, arena, float, sites + 1),
                                .claims = RT_NEW(context, arena, rt_ranked, columns)};
    return arena->status;
}

static bool is_pinned(const rt_graduation *self, int32_t column) {
    return self->is_pinned && self->is_pinned[column];
}

static void centre_on(const rt_graduation *self, spread *own, int32_t site) {
    const rt_sites *sites = self->judge->sites;
    const spread before = *own;
    for (int slot = 0; slot < SLOTS; slot++)
        self->field[before.site[slot]] = before.share[slot];
    for (int slot = 0; slot < SLOTS; slot++) {
        own->site[slot] = slot == 0                   ? site
                          : slot <= sites->near_count ? rt_near_sites(sites, site)[slot - 1].index
                                                      : self->sites;
        own->share[slot] = self->field[own->site[slot]];
    }
    for (int slot = 0; slot < SLOTS; slot++)
        self->field[before.site[slot]] = 0;
}

static void spread_out(const rt_graduation *self, const rt_assignment *placed) {
    for (int32_t column = 0; column < self->columns; column++) {
        spread *own = &self->spreads[column];
        *own = (spread){0};
        centre_on(self, own, placed->site_of[column]);
        own->share[0] = 1;
    }
    for (int32_t site = 0; site < self->sites; site++)
        self->price[site] = 1;
}

/* See crowding() in site_assignment.c. */
static void weigh_crowding(const rt_graduation *self) {
    float *taken = self->field, *crowding = self->demand;
    for (const spread *own = self->spreads; own < self->spreads + self->columns; own++)
        for (int slot = 0; slot < SLOTS; slot++)
            taken[own->site[slot]] += own->share[slot];
    for (int32_t site = 0; site < self->sites; site++) {
        crowding[site] = self->judge->toll[site];
        RT_EACH_LINK (near, &self->judge->closeness, site) {
            crowding[site] += taken[near->to] * near->weight * near->weight / 2;
        }
    }
    crowding[self->sites] = 0;
    for (spread *own = self->spreads; own < self->spreads + self->columns; own++)
        for (int slot = 0; slot < SLOTS; slot++)
            own->worth[slot] -= crowding[own->site[slot]];
    memset(taken, 0, sizeof(float) * (size_t)(self->sites + 1));
}

/* What each slot is worth, given how the tied columns are spread. A column's closeness to each site
 * is found once, and serves all that are tied to it. */
static void weigh_slots(const rt_graduation *self) {
    const rt_graph *closeness = &self->judge->closeness;
    float *restrict field = self->field;
    for (int32_t column = 0; column < self->columns; column++)
        memset(self->spreads[column].worth, 0, sizeof self->spreads->worth);
    for (int32_t column = 0; column < self->columns; column++) {
        const spread *own = &self->spreads[column];
        float held = 1e-9F;
        for (int slot = 0; slot < SLOTS; slot++) {
            float share = own->share[slot];
            if (share <= NEGLIGIBLE)
                continue;
            held += share;
            RT_EACH_LINK (near, closeness, own->site[slot]) {
                field[near->to] += share * near->weight;
            }
        }
        RT_EACH_LINK (tie, &self->judge->ties, column) {
            spread *restrict other = &self->spreads[tie->to];
            float weight = tie->weight / held;
            for (int slot = 0; slot < SLOTS; slot++)
                other->worth[slot] += weight * field[other->site[slot]];
        }
        for (int slot = 0; slot < SLOTS; slot++) {
            if (own->share[slot] <= NEGLIGIBLE)
                continue;
            RT_EACH_LINK (near, closeness, own->site[slot]) {
                field[near->to] = 0;
            }
        }
    }
    if (rt_has_spare_sites(self->judge))
        weigh_crowding(self);
}

/* Sinkhorn's scaling: each column's shares add up to 1, and no site's to more. */
static void balance(const rt_graduation *self) {
    float dearest = rt_has_spare_sites(self->judge) ? 1 : EXTREME;
    memset(self->demand, 0, sizeof(float) * (size_t)(self->sites + 1));
    for (const spread *own = self->spreads; own < self->spreads + self->columns; own++) {
        float sum = 0;
        for (int slot = 0; slot < SLOTS; slot++)
            sum += own->weight[slot] * self->price[own->site[slot]];
        float scale = 1 / sum;
        for (int slot = 0; slot < SLOTS; slot++)
            self->demand[own->site[slot]] += own->weight[slot] * scale;
    }
    for (int32_t site = 0; site < self->sites; site++)
        if (self->demand[site] > 0)
            self->price[site] = RT_MAX(RT_MIN(1 / self->demand[site], dearest), 1 / EXTREME);
}

/* Near exp(x) for x <= 0, and never under 1e-12. It vectorises, and rounds alike everywhere. */
static inline float falling_weight(float x) {
    float power = 1 + RT_MAX(x, -22.0F) / 64;
    for (int i = 0; i < 6; i++)
        power *= power;
    return power;
}

static void take_step(const rt_graduation *self, float temperature) {

    weigh_slots(self);
    for (int32_t column = 0; column < self->columns; column++) {
        spread *own = &self->spreads[column];
        float most = -INFINITY;
        for (int slot = 0; slot < SLOTS; slot++)
            most = RT_MAX(most, own->worth[slot]);
        for (int slot = 0; slot < SLOTS; slot++)
            own->weight[slot] = falling_weight((own->worth[slot] - most) / temperature);
        for (int slot = 0; is_pinned(self, column) && slot < SLOTS; slot++)
            own->weight[slot] = slot ? 0 : EXTREME;
    }
    for (int i = 0; i < BALANCINGS; i++)
        balance(self);
    for (spread *own = self->spreads; own < self->spreads + self->columns; own++) {
        float sum = 0;
        int largest = 0;
        for (int slot = 0; slot < SLOTS; slot++)
            sum += own->weight[slot] *= self->price[own->site[slot]];
        for (int slot = 0; slot < SLOTS; slot++)
            own->share[slot] += STEP_SHARE * (own->weight[slot] / sum - own->share[slot]);
        for (int slot = 0; slot < SLOTS; slot++)
            largest = own->share[slot] > own->share[largest] ? slot : largest;
        if (largest > 0)
            centre_on(self, own, own->site[largest]);
    }
}

/* The surest claim comes last, so that it stands. */
static void freeze(const rt_graduation *self, rt_assignment *placed) {
    for (int32_t column = 0; column < self->columns; column++)
        self->claims[column] =
            (rt_ranked){self->spreads[column].share[0] + is_pinned(self, column), column};
    rt_rank(self->claims, self->columns);
    for (const rt_ranked *claim = self->claims; claim < self->claims + self->columns; claim++)
        rt_move_column(placed, claim->index, self->spreads[claim->index].site[0]);
}

void rt_graduate_assignment(retino_context *context, int worker, rt_graduation *scratch,
                            rt_site_assignment *state, int steps) {
    double first = HOT * rt_random_between(&state->random, COOLEST, 1);
    scratch->judge = state->judge;
    scratch->is_pinned = state->is_pinned;
    spread_out(scratch, &state->placed);
    for (int step = 1; step <= steps && !rt_task_cancelled(context, worker); step++)
        take_step(scratch, (float)(first * pow(COLD / first, (double)step / steps)));
    freeze(scratch, &state->placed);
    rt_anneal_swaps(context, worker, state, TIDYING_SWEEPS, COLD);
}
