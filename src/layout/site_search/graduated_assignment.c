#include "layout/site_search/graduated_assignment.h"

#include <string.h>

enum {
    SLOTS = RT_NEAR_SITES + 1,
    BALANCINGS = 6,
    TIDYING_SWEEPS = 30
};

#define FIRST_HEAT 0.07
#define LAST_HEAT 0.025
#define TIDYING_HEAT 0.02
#define NEGLIGIBLE 0.01
#define EXTREME 1e100

/* A column's shares of one site and of those nearest to it. */
typedef struct spread {
    int32_t site[SLOTS];
    float share[SLOTS], worth[SLOTS];
    double weight[SLOTS];
} spread;

struct rt_graduation {
    const rt_site_costs *costs;
    int32_t columns;
    int slots;
    spread *spreads;
    double *price, *demand; /* per site; a price under 1 rations it */
    float *field;           /* per site, of the column in `field_of` */
    int32_t *field_of, *before;
    rt_ranked *claims;
    const bool *is_pinned;
};

retino_status rt_new_graduation(retino_context *context, rt_arena *arena,
                                const rt_site_costs *costs, rt_graduation **soft) {
    int32_t columns = costs->ties.vertices, sites = costs->sites->count;
    *soft = RT_NEW(context, arena, rt_graduation, 1);
    RT_CHECK(arena->status);
    **soft = (rt_graduation){costs,
                             columns,
                             costs->sites->near_count + 1,
                             RT_NEW(context, arena, spread, columns),
                             RT_NEW(context, arena, double, sites),
                             RT_NEW(context, arena, double, sites),
                             RT_NEW(context, arena, float, sites),
                             RT_NEW(context, arena, int32_t, sites),
                             RT_NEW(context, arena, int32_t, columns),
                             RT_NEW(context, arena, rt_ranked, columns)};
    return arena->status;
}

static bool is_pinned(const rt_graduation *self, int32_t column) {
    return self->is_pinned && self->is_pinned[column];
}

static void centre_on(const rt_graduation *self, spread *own, int32_t site) {
    spread before = *own;
    for (int slot = 0; slot < self->slots; slot++) {
        own->site[slot] = slot ? rt_near_sites(self->costs->sites, site)[slot - 1].index : site;
        own->share[slot] = 0;
        for (int old = 0; old < self->slots; old++)
            own->share[slot] += before.site[old] == own->site[slot] ? before.share[old] : 0;
    }
}

static void spread_out(const rt_graduation *self, const rt_site_assignment *state) {
    const rt_sites *sites = self->costs->sites;
    for (int32_t column = 0; column < self->columns; column++) {
        spread *own = &self->spreads[column];
        int32_t site = state->placed.site_of[column];
        float sum = 0;
        centre_on(self, own, site);
        for (int slot = 0; slot < self->slots; slot++) {
            double gap =
                slot ? rt_near_sites(sites, site)[slot - 1].cost / sites->spacing[site] : 0;
            sum += own->share[slot] =
                slot && is_pinned(self, column) ? 0 : (float)exp(-gap * gap / 2);
        }
        for (int slot = 0; slot < self->slots; slot++)
            own->share[slot] /= sum;
    }
    for (int32_t site = 0; site < sites->count; site++)
        self->price[site] = 1;
}

/* What each slot is worth, given how the tied columns are spread. Their fields are found once per
 * site, and shared by all that are tied to them. */
static void weigh_slots(const rt_graduation *self) {
    memset(self->field_of, RT_NO_COLUMN, sizeof(int32_t) * (size_t)self->costs->sites->count);
    for (int32_t column = 0; column < self->columns; column++)
        memset(self->spreads[column].worth, 0, sizeof self->spreads->worth);
    for (int32_t column = 0; column < self->columns; column++) {
        spread held;
        int count = 0;
        float sum = 1e-9F;
        for (int slot = 0; slot < self->slots; slot++) {
            held.site[count] = self->spreads[column].site[slot];
            held.share[count] = self->spreads[column].share[slot];
            sum += held.share[count] > NEGLIGIBLE ? held.share[count++] : 0;
        }
        RT_EACH_LINK (tie, &self->costs->ties, column) {
            spread *other = &self->spreads[tie->to];
            for (int slot = 0; slot < self->slots; slot++) {
                int32_t site = other->site[slot];
                if (self->field_of[site] != column) {
                    float field = 0;
                    for (int i = 0; i < count; i++)
                        field += held.share[i] * rt_closeness(self->costs, held.site[i], site);
                    self->field[site] = field / sum;
                    self->field_of[site] = column;
                }
                other->worth[slot] += tie->weight * self->field[site];
            }
        }
    }
}

/* Sinkhorn's scaling: each column's shares add up to 1, and no site's to more. */
static void balance(const rt_graduation *self) {
    int32_t sites = self->costs->sites->count;
    double dearest = sites > self->columns ? 1 : EXTREME;
    memset(self->demand, 0, sizeof(double) * (size_t)sites);
    for (spread *own = self->spreads; own < self->spreads + self->columns; own++) {
        double sum = 0;
        for (int slot = 0; slot < self->slots; slot++)
            sum += own->weight[slot] * self->price[own->site[slot]];
        double scale = 1 / sum;
        for (int slot = 0; slot < self->slots; slot++)
            self->demand[own->site[slot]] += own->weight[slot] * scale;
    }
    for (int32_t site = 0; site < sites; site++)
        if (self->demand[site] > 0)
            self->price[site] = RT_MAX(RT_MIN(1 / self->demand[site], dearest), 1 / EXTREME);
}

static void take_step(const rt_graduation *self, float temperature) {
    weigh_slots(self);
    for (int32_t column = 0; column < self->columns; column++) {
        spread *own = &self->spreads[column];
        float most = -INFINITY;
        for (int slot = 0; slot < self->slots; slot++)
            most = RT_MAX(most, own->worth[slot]);
        for (int slot = 0; slot < self->slots; slot++)
            own->weight[slot] =
                is_pinned(self, column) ? slot == 0 : expf((own->worth[slot] - most) / temperature);
    }
    for (int i = 0; i < BALANCINGS; i++)
        balance(self);
    for (spread *own = self->spreads; own < self->spreads + self->columns; own++) {
        double sum = 0;
        int largest = 0;
        for (int slot = 0; slot < self->slots; slot++)
            sum += own->weight[slot] *= self->price[own->site[slot]];
        /* Half steps keep neighbours from swinging against each other. */
        for (int slot = 0; slot < self->slots; slot++) {
            own->share[slot] = (own->share[slot] + (float)(own->weight[slot] / sum)) / 2;
            largest = own->share[slot] > own->share[largest] ? slot : largest;
        }
        if (largest > 0)
            centre_on(self, own, own->site[largest]);
    }
}

/* The surest claim comes last, so that it stands. */
static void freeze(const rt_graduation *self, rt_site_assignment *state) {
    for (int32_t column = 0; column < self->columns; column++)
        self->claims[column] =
            (rt_ranked){self->spreads[column].share[0] + is_pinned(self, column), column};
    rt_rank(self->claims, self->columns);
    for (const rt_ranked *claim = self->claims; claim < self->claims + self->columns; claim++)
        rt_move_column(&state->placed, claim->index, self->spreads[claim->index].site[0]);
}

void rt_graduate_assignment(retino_context *context, int worker, rt_graduation *soft,
                            rt_site_assignment *state, int steps) {
    double score = rt_site_score(state);
    memcpy(soft->before, state->placed.site_of, sizeof(int32_t) * (size_t)soft->columns);
    soft->is_pinned = state->is_pinned;
    spread_out(soft, state);
    for (int step = 1; step <= steps && !rt_task_cancelled(context, worker); step++)
        take_step(soft, (float)(FIRST_HEAT * pow(LAST_HEAT / FIRST_HEAT, (double)step / steps)));
    freeze(soft, state);
    rt_anneal_swaps(context, worker, state, TIDYING_SWEEPS, TIDYING_HEAT);
    for (int32_t column = 0; state->standing.quality < score && column < soft->columns; column++)
        rt_move_column(&state->placed, column, soft->before[column]);
    state->standing.quality = fmax(state->standing.quality, score);
}
