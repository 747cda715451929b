#include "layout/lattice_search/arrange.h"

#include "core/pool.h"
#include "core/random.h"
#include "layout/geometry/geometry.h"
#include "layout/search/assignment.h"

#include <string.h>

/* Chosen on the tables of bench/tables.py. */
#define SWEEPS 600
#define LEAST_SWEEPS 30
#define MOST_TRIALS 2000000 /* in all, which bounds the time on a wide table */
#define PARTNERS_TRIED 10   /* the strongest, beside one of which a column tries to move */
#define CROWD 32 /* columns with the same strongest partner, far more than fit beside it */
#define HEAT 0.9 /* of the squared correlation with a fourth partner */

/* Counting diagonal cells favours clusters over chance pairs, which holds up better on new rows. */
#define DIAGONAL 0.5

/* Where a correlation takes a pass over the rows, the latest are kept, in up to 16 MiB. */
#define MOST_KNOWN_PAIRS (1 << 22)

typedef struct known_pair {
    uint16_t column; /* the higher of the two, from which the slot gives the other */
    uint16_t square;
} known_pair;

typedef struct arrangement {
    const rt_correlations *correlations;
    rt_geometry frame;
    rt_assignment placed;
    rt_random random;
    double *worth;                       /* per site, of the column that is there */
    known_pair *known;                   /* may be NULL */
    int32_t *followers, *first_follower; /* the columns, by their strongest partner */
} arrangement;

/* It is rounded alike whether or not it is kept. */
static double squared_correlation(const arrangement *self, int32_t a, int32_t b) {
    int32_t high = RT_MAX(a, b);
    known_pair none = {0},
               *pair =
                   self->known
                       ? &self->known[(rt_triangle_size(high) + RT_MIN(a, b)) % MOST_KNOWN_PAIRS]
                       : &none;
    if (pair->column != high)
        *pair =
            (known_pair){(uint16_t)high,
                         (uint16_t)(UINT16_MAX * pow(rt_correlation(self->correlations, a, b), 2))};
    return pair->square * (1.0 / UINT16_MAX);
}

static void learn_pairs(void *argument, int64_t column, int worker) {
    (void)worker;
    for (int32_t other = 0; other < column; other++)
        squared_correlation(argument, (int32_t)column, other);
}

static double worth_at(const arrangement *self, int32_t site) {
    int32_t column = self->placed.column_at[site];
    double sum = 0;
    for (int i = 0; column != RT_NO_COLUMN && i < self->frame.ring; i++) {
        int32_t next = rt_neighbour(&self->frame, site, i);
        if (next != RT_NO_SITE && self->placed.column_at[next] != RT_NO_COLUMN)
            sum += (i < self->frame.sides ? 1 : DIAGONAL) *
                   squared_correlation(self, column, self->placed.column_at[next]);
    }
    return sum;
}

/* A worth is found again only when it is next needed. */
static void note_change(arrangement *self, int32_t site) {
    self->worth[site] = -1;
    for (int i = 0; i < self->frame.ring; i++)
        if (rt_neighbour(&self->frame, site, i) != RT_NO_SITE)
            self->worth[rt_neighbour(&self->frame, site, i)] = -1;
}

static double known_worth(arrangement *self, int32_t site) {
    if (self->worth[site] < 0)
        self->worth[site] = worth_at(self, site);
    return self->worth[site];
}

static void try_swap(arrangement *self, int32_t column, int32_t to, double allowance) {
    int32_t from = self->placed.site_of[column];
    double own = known_worth(self, from), other = known_worth(self, to);
    rt_move_column(&self->placed, column, to);
    /* A swap that the column itself loses much by is tried, if at all, from the other side. */
    double gain = worth_at(self, to) - own;
    if (gain > -allowance / 2 && gain + worth_at(self, from) - other > 1e-12 - allowance) {
        note_change(self, from);
        note_change(self, to);
    } else {
        rt_move_column(&self->placed, column, from);
    }
}

static retino_status list_followers(retino_context *context, rt_arena *arena,
                                    const rt_partners *partners, arrangement *self) {
    int32_t columns = self->correlations->count;
    int32_t *first = self->first_follower = RT_NEW(context, arena, int32_t, columns + 1);
    self->followers = RT_NEW(context, arena, int32_t, columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < columns; column++)
        first[rt_partners_of(partners, column)->index]++;
    for (int32_t column = 0; column < columns; column++)
        first[column + 1] += first[column];
    for (int32_t column = 0; column < columns; column++)
        self->followers[--first[rt_partners_of(partners, column)->index]] = column;
    return RETINO_OK;
}

/* With many rows, all of a module have its few clearest columns for partners. There is little room
 * beside those, so they seek each other too. */
static int32_t draw_company(arrangement *self, int32_t column, const rt_partners *partners) {
    const rt_ranked *list = rt_partners_of(partners, column);
    const int32_t *first = self->first_follower + list->index;
    if (first[1] - first[0] >= CROWD && rt_random_below(&self->random, 2))
        return self->followers[first[0] + rt_random_below(&self->random, first[1] - first[0])];
    return list[rt_random_below(&self->random, RT_MIN(PARTNERS_TRIED, partners->length))].index;
}

static void seek_partner(arrangement *self, int32_t column, const rt_partners *partners,
                         double temperature) {
    int32_t partner = draw_company(self, column, partners);
    int32_t site = rt_neighbour(&self->frame, self->placed.site_of[partner],
                                rt_random_below(&self->random, self->frame.ring));
    if (site != RT_NO_SITE && site != self->placed.site_of[column])
        try_swap(self, column, site, temperature * rt_random_between(&self->random, 0, 2));
}

retino_status rt_arrange(retino_context *context, const rt_partner_graph *graph,
                         const rt_lattice_region *region, uint64_t seed, int32_t *site_of) {
    retino_status status;
    rt_arena arena = {0};
    const rt_correlations *correlations = &graph->columns;
    const rt_partners *partners = &graph->partners;
    int32_t columns = correlations->count;
    arrangement self = {.correlations = correlations, .random = rt_random_stream(seed, 0)};
    RT_TRY(rt_new_geometry(context, &arena, region, &self.frame));
    self.worth = RT_NEW(context, &arena, double, self.frame.sites);
    if (!correlations->matrix && columns <= UINT16_MAX)
        self.known = RT_NEW(context, &arena, known_pair,
                            RT_MIN(rt_triangle_size(columns), MOST_KNOWN_PAIRS));
    RT_TRY(rt_new_assignment(context, &arena, columns, self.frame.sites, site_of, &self.placed));
    RT_TRY(list_followers(context, &arena, partners, &self));
    /* Where most pairs fit, it is quicker to find them in order, on every core. */
    if (self.known && rt_triangle_size(columns) < 2L * MOST_KNOWN_PAIRS)
        RT_TRY(rt_parallel(context, RT_MIN(columns, (int32_t)sqrt(2 * MOST_KNOWN_PAIRS) - 1),
                           learn_pairs, &self));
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
    memcpy(site_of, self.placed.site_of, sizeof *site_of * (size_t)columns);
cleanup:
    rt_arena_free(&arena);
    return status;
}
