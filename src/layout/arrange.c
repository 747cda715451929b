#include "layout/arrange.h"

#include "layout/board.h"

#include <string.h>

#define SWEEPS 3
#define PARTNERS_TRIED 12

typedef struct arrangement {
    const rt_correlations *correlations;
    rt_geometry frame;
    int32_t *site_of, *column_at;
    double *worth; /* per site, of the column that is there */
} arrangement;

static double worth_at(const arrangement *self, int32_t site) {
    int32_t column = self->column_at[site];
    const int32_t *sites = rt_neighbours(&self->frame, site);
    double sum = 0;
    for (int side = 0; column != RT_NO_COLUMN && side < self->frame.sides; side++)
        if (sites[side] != RT_NO_SITE && self->column_at[sites[side]] != RT_NO_COLUMN)
            sum += fabs(rt_correlation(self->correlations, column, self->column_at[sites[side]]));
    return sum;
}

static void exchange(arrangement *self, int32_t a, int32_t b) {
    int32_t kept = self->column_at[a];
    self->column_at[a] = self->column_at[b];
    self->column_at[b] = kept;
}

static void note_change(arrangement *self, int32_t site) {
    if (self->column_at[site] != RT_NO_COLUMN)
        self->site_of[self->column_at[site]] = site;
    self->worth[site] = worth_at(self, site);
    for (int side = 0; side < self->frame.sides; side++) {
        int32_t other = rt_neighbours(&self->frame, site)[side];
        if (other != RT_NO_SITE)
            self->worth[other] = worth_at(self, other);
    }
}

static void try_swap(arrangement *self, int32_t from, int32_t to) {
    double before = self->worth[from] + self->worth[to];
    exchange(self, from, to);
    /* A swap that the column itself loses by is tried, if at all, from the other side. */
    double moved = worth_at(self, to);
    if (moved > self->worth[from] && moved + worth_at(self, from) > before + 1e-12) {
        note_change(self, from);
        note_change(self, to);
    } else {
        exchange(self, from, to);
    }
}

static void seek_partners(arrangement *self, int32_t column, const rt_partners *partners) {
    for (int i = 0; i < RT_MIN(PARTNERS_TRIED, partners->length); i++) {
        int32_t partner = rt_partners_of(partners, column)[i].index;
        for (int side = 0; side < self->frame.sides; side++) {
            int32_t site = rt_neighbours(&self->frame, self->site_of[partner])[side];
            if (site != RT_NO_SITE && site != self->site_of[column])
                try_swap(self, self->site_of[column], site);
        }
    }
}

retino_status rt_arrange(retino_context *context, const rt_correlations *correlations,
                         const rt_partners *partners, const retino_shape *shape, int32_t *site_of) {
    retino_status status;
    rt_arena arena = {0};
    arrangement self = {.correlations = correlations};
    RT_TRY(rt_lattice(context, &arena, shape, &self.frame));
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
    for (int32_t step = 0; step < SWEEPS * columns; step++) {
        RT_TRY(rt_progress(context, "arranging", (double)step / (SWEEPS * columns)));
        seek_partners(&self, step % columns, partners);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
