#include "layout/site_search/sweeps.h"

#include "layout/site_search/tuning.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMORY = 32, /* sites that a path remembers: all that can be close to the next */
    LANES = 2 * MOST_SLIP + 1,
    PATHS = LANES * BEAM
};

/* A way to fill the sites so far. */
typedef struct path {
    float score;   /* minus half the squared misfit of the pairs that it has placed */
    int32_t first; /* the first column of the queue that it has not placed */
    uint32_t used; /* a bit for each column from there on */
    int32_t recent[MEMORY];
} path;

typedef struct step {
    int32_t column, parent;
} step;

struct rt_sweeper {
    rt_ranked *order, *queue; /* of the sites, and of the columns that may move */
    int32_t *rank, *place;    /* in those; a pinned column's place is -1 - its site's rank */
    int32_t *site_at;         /* each rank, in the direction of this sweep */
    int32_t queued;
    float *closeness; /* per column, to the site being filled; all 0 between steps */
    step (*steps)[PATHS];
    /* Paths that have left the same number of sites vacant compare fairly, and share a lane. */
    path paths[2][PATHS];
    path given; /* the layout as it is, up to the site being filled */
};

retino_status rt_new_sweeper(retino_context *context, rt_arena *arena, const rt_sites *sites,
                             const rt_embedding *outline, rt_sweeper **scratch) {
    rt_sweeper own = {RT_NEW(context, arena, rt_ranked, sites->count),
                      .rank = RT_NEW(context, arena, int32_t, sites->count)};
    *scratch = NULL;
    RT_CHECK(arena->status);
    for (int32_t site = 0; site < sites->count; site++)
        own.order[site] = (rt_ranked){outline->points[(int64_t)site * outline->dims], site};
    rt_rank(own.order, sites->count);
    for (int32_t i = 0; i < sites->count; i++)
        own.rank[own.order[i].index] = i;
    for (int32_t site = 0; site < sites->count; site++)
        for (int i = 0; i < RT_MIN(RING, sites->near_count); i++)
            if (abs(own.rank[rt_near_sites(sites, site)[i].index] - own.rank[site]) > MEMORY / 2)
                return RETINO_OK;
    own.queue = RT_NEW(context, arena, rt_ranked, sites->count);
    own.place = RT_NEW(context, arena, int32_t, sites->count);
    own.site_at = RT_NEW(context, arena, int32_t, sites->count);
    own.closeness = RT_NEW(context, arena, float, sites->count);
    own.steps = rt_allocate(context, arena, sites->count, PATHS, sizeof(step));
    *scratch = RT_NEW(context, arena, rt_sweeper, 1);
    RT_CHECK(arena->status);
    **scratch = own;
    return RETINO_OK;
}

/* The height around which a column's ties weigh most. Its strongest alone may be crosstalk. */
static int32_t find_home(const rt_sweeper *self, const rt_site_assignment *state, int32_t column) {
    const int32_t *site_of = state->placed.site_of;
    rt_link home = {self->rank[site_of[column]], 0};
    RT_EACH_LINK (tie, &state->judge->ties, column) {
        rt_link here = {self->rank[site_of[tie->to]], 0};
        RT_EACH_LINK (other, &state->judge->ties, column) {
            if (abs(self->rank[site_of[other->to]] - here.to) <= LOOKAHEAD / 2)
                here.weight += other->weight;
        }
        home = here.weight > home.weight ? here : home;
    }
    return home.to;
}

static void queue_columns(rt_sweeper *self, const rt_site_assignment *state,
                          bool sends_strays_home) {
    const int32_t *site_of = state->placed.site_of;
    self->queued = 0;
    for (int32_t column = 0; column < state->placed.columns; column++) {
        int32_t own = self->rank[site_of[column]];
        int32_t home = sends_strays_home ? find_home(self, state, column) : own;
        bool goes_home = abs(home - own) > LOOKAHEAD;
        self->place[column] = -1 - own;
        if (!state->is_pinned || !state->is_pinned[column])
            self->queue[self->queued++] = (rt_ranked){goes_home ? home : own, column};
    }
    rt_rank(self->queue, self->queued);
    for (int32_t i = 0; i < self->queued; i++)
        self->place[self->queue[i].index] = i;
}

static bool has_placed(const rt_sweeper *self, const path *own, int32_t rank, int32_t column) {
    int32_t place = self->place[column], ahead = place - own->first;
    return place < 0 ? -1 - place < rank
                     : ahead < 0 || (ahead < LOOKAHEAD && own->used >> ahead & 1);
}

static void take_column(const rt_sweeper *self, int32_t rank, int32_t column, path *own) {
    int32_t ahead = column == RT_NO_COLUMN ? -1 : self->place[column] - own->first;
    own->recent[rank % MEMORY] = column;
    for (own->used |= ahead >= 0 && ahead < MEMORY ? 1U << ahead : 0; own->used & 1;
         own->used >>= 1)
        own->first++;
}

static bool share_future(const path *a, const path *b, int32_t rank) {
    return a->first == b->first && a->used == b->used &&
           a->recent[rank % MEMORY] == b->recent[rank % MEMORY] &&
           a->recent[(rank + MEMORY - 1) % MEMORY] == b->recent[(rank + MEMORY - 1) % MEMORY];
}

/* Keeps the longer path if it is among the best of its lane. Of two with the same future only one
 * stays. The first slot is kept for the future of the given layout, so that what a sweep mends at
 * one height is not lost by a mistake at another. */
static void extend(rt_sweeper *self, int32_t rank, int lane, step last, float score) {
    path own = self->paths[rank & 1][last.parent],
         *beam = &self->paths[!(rank & 1)][(int64_t)lane * BEAM];
    own.score = score;
    take_column(self, rank, last.column, &own);
    int slot = share_future(&own, &self->given, rank) ? 0 : 1;
    for (int i = 1; slot > 0 && i < BEAM; i++) {
        bool is_twin = beam[i].score > -INFINITY && share_future(&own, &beam[i], rank);
        slot = is_twin || beam[i].score < beam[slot].score ? i : slot;
        if (is_twin)
            break;
    }
    if (score <= beam[slot].score)
        return;
    beam[slot] = own;
    self->steps[rank][lane * BEAM + slot] = last;
}

/* Sets the closeness of the path's columns to the site, or with 0 clears it. Gives half its
 * squares. */
static float spread_closeness(const rt_sweeper *self, const rt_judge *judge, const path *own,
                              int32_t rank, float factor) {
    float squares = 0;
    RT_EACH_LINK (near, &judge->closeness, self->site_at[rank]) {
        int32_t other = self->rank[near->to];
        if (other >= rank || other < rank - MEMORY || own->recent[other % MEMORY] == RT_NO_COLUMN)
            continue;
        self->closeness[own->recent[other % MEMORY]] = factor * near->weight;
        squares += near->weight * near->weight / 2;
    }
    return squares;
}

static void branch(rt_sweeper *self, const rt_site_assignment *state, int32_t rank,
                   int32_t parent) {
    const path *own = &self->paths[rank & 1][parent];
    int32_t site = self->site_at[rank], holder = state->placed.column_at[site];
    int lane = parent / BEAM - (holder == RT_NO_COLUMN);
    bool is_pinned = rt_is_pinned_at(state, site);
    if (!is_pinned && lane + 1 < LANES && rt_has_spare_sites(state->judge))
        extend(self, rank, lane + 1, (step){RT_NO_COLUMN, parent}, own->score);
    float crowding = spread_closeness(self, state->judge, own, rank, 1);
    int choices = lane < 0 ? 0 : is_pinned ? 1 : RT_MIN(LOOKAHEAD, self->queued - own->first);
    for (int i = 0; i < choices; i++) {
        if (own->used >> i & 1)
            continue;
        int32_t column = is_pinned ? holder : self->queue[own->first + i].index;
        float score = own->score - crowding - state->judge->toll[site];
        RT_EACH_LINK (tie, &state->judge->ties, column) {
            score += (float)has_placed(self, own, rank, tie->to) * tie->weight *
                     (self->closeness[tie->to] - tie->weight / 2);
        }
        extend(self, rank, lane, (step){column, parent}, score);
    }
    spread_closeness(self, state->judge, own, rank, 0);
}

void rt_sweep(rt_sweeper *scratch, rt_site_assignment *state, bool is_reversed,
              bool sends_strays_home) {
    rt_assignment *placed = &state->placed;
    int32_t best = MOST_SLIP * BEAM;
    for (int32_t i = 0; i < placed->sites; i++) {
        int32_t rank = is_reversed ? placed->sites - 1 - i : i;
        scratch->site_at[rank] = scratch->order[i].index;
        scratch->rank[scratch->order[i].index] = rank;
    }
    queue_columns(scratch, state, sends_strays_home);
    scratch->given = (path){0};
    for (int i = 0; i < PATHS; i++)
        scratch->paths[0][i] = (path){i == best ? 0 : -INFINITY};
    for (int32_t rank = 0; rank < placed->sites; rank++) {
        take_column(scratch, rank, placed->column_at[scratch->site_at[rank]], &scratch->given);
        for (int i = 0; i < PATHS; i++)
            scratch->paths[!(rank & 1)][i].score = -INFINITY;
        for (int i = 0; i < PATHS; i++)
            if (scratch->paths[rank & 1][i].score > -INFINITY)
                branch(scratch, state, rank, i);
    }
    const path *ends = scratch->paths[placed->sites & 1];
    for (int i = MOST_SLIP * BEAM; i < (MOST_SLIP + 1) * BEAM; i++)
        best = ends[i].score > ends[best].score ? i : best;
    for (int32_t rank = placed->sites - 1; rank >= 0; best = scratch->steps[rank--][best].parent) {
        int32_t site = scratch->site_at[rank], column = scratch->steps[rank][best].column;
        placed->column_at[site] = column;
        if (column != RT_NO_COLUMN)
            placed->site_of[column] = site;
    }
}
