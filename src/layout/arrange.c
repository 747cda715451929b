#include "layout/arrange.h"

#include "layout/board.h"

#include <string.h>

#define SWEEPS 600
#define LEAST_SWEEPS 30
#define MOST_TRIALS 2000000
#define PARTNERS_TRIED 10
#define HEAT 0.9 /* of the squared correlation with a fourth partner */

/* Counting diagonal cells favours clusters over chance pairs, which holds up better on new rows. */
#define DIAGONAL 0.5

typedef struct arrangement {
    const rt_correlations *correlations;
    rt_geometry frame;
    int32_t *site_of, *column_at;
    rt_random random;
    double *worth; /* per site, of the column that is there */
} arrangement;

static double worth_at(const arrangement *self, int32_t site) {
    int32_t column = self->column_at[site];
    const int32_t *sites = rt_neighbours(&self->frame, site);
    double sum = 0;
    for (int i = 0; column != RT_NO_COLUMN && i < self->frame.ring; i++)
        if (sites[i] != RT_NO_SITE && self->column_at[sites[i]] != RT_NO_COLUMN)
            sum += (i < self->frame.sides ? 1 : DIAGONAL) *
                   pow(rt_correlation(self->correlations, column, self->column_at[sites[i]]), 2);
    return sum;
}

static void exchange(arrangement *self, int32_t a, int32_t b) {
    int32_t kept = self->column_at[a];
    self->column_at[a] = self->column_at[b];
    self->column_at[b] = kept;
}

/* A worth is found again only when it is next needed. */
static void note_change(arrangement *self, int32_t site) {
    if (self->column_at[site] != RT_NO_COLUMN)
        self->site_of[self->column_at[site]] = site;
    self->worth[site] = -1;
    for (int i = 0; i < self->frame.ring; i++)
        if (rt_neighbours(&self->frame, site)[i] != RT_NO_SITE)
            self->worth[rt_neighbours(&self->frame, site)[i]] = -1;
}

static double known_worth(arrangement *self, int32_t site) {
    if (self->worth[site] < 0)
        self->worth[site] = worth_at(self, site);
    return self->worth[site];
}

static void try_swap(arrangement *self, int32_t from, int32_t to, double allowance) {
    double own = known_worth(self, from), other = known_worth(self, to);
    exchange(self, from, to);
    /* A swap that the column itself loses much by is tried, if at all, from the other side. */
    double gain = worth_at(self, to) - own;
    if (gain > -allowance / 2 && gain + worth_at(self, from) - other > 1e-12 - allowance) {
        note_change(self, from);
        note_change(self, to);
    } else {
        exchange(self, from, to);
    }
}

static void seek_partner(arrangement *self, int32_t column, const rt_partners *partners,
                         double temperature) {
    int32_t rank = rt_random_below(&self->random, RT_MIN(PARTNERS_TRIED, partners->length));
    int32_t partner = rt_partners_of(partners, column)[rank].index;
    int32_t site = rt_neighbours(
        &self->frame, self->site_of[partner])[rt_random_below(&self->random, self->frame.ring)];
    if (site != RT_NO_SITE && site != self->site_of[column])
        try_swap(self, self->site_of[column], site,
                 temperature * rt_random_between(&self->random, 0, 2));
}

retino_status rt_arrange(retino_context *context, const rt_correlations *correlations,
                         const rt_partners *partners, const rt_form *form, uint64_t seed,
                         int32_t *site_of) {
    retino_status status;
    rt_arena arena = {0};
    arrangement self = {.correlations = correlations, .random = rt_random_stream(seed, 0)};
    RT_TRY(rt_lattice(context, &arena, form, &self.frame));
    self.site_of = site_of;
    self.column_at = RT_NEW(context, &arena, int32_t, self.frame.sites);
    self.worth = RT_NEW(context, &arena, double, self.frame.sites);
    RT_TRY(arena.status);
    memset(self.column_at, RT_NO_COLUMN, sizeof(int32_t) * (size_t)self.frame.sites);
    int32_t columns = correlations->count;
    for (int32_t column = 0; column < columns; column++)
        self.column_at[site_of[column]] = column;
    for (int32_t site = 0; site < self.frame.sites; site++)
        self.worth[site] = worth_at(&self, site);
    /* A very wide table gets fewer sweeps, and so less heat, as it has less time to settle. */
    int sweeps = RT_MIN(SWEEPS, RT_MAX(MOST_TRIALS / columns, LEAST_SWEEPS));
    double heat = 0;
    for (int32_t column = 0; column < columns; column++)
        heat += pow(rt_partners_of(partners, column)[RT_MIN(3, partners->length - 1)].cost, 2);
    heat *= HEAT / columns * sweeps / SWEEPS;
    for (int sweep = 1; sweep <= sweeps; sweep++) {
        RT_TRY(rt_progress(context, "arranging", (double)sweep / sweeps));
        for (int32_t column = 0; column < columns; column++)
            seek_partner(&self, column, partners, heat * (sweeps - sweep) / sweeps);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
