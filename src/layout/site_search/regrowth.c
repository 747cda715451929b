#include "layout/site_search/regrowth.h"

#include "layout/site_search/tuning.h"

#include <string.h>

struct rt_regrowth {
    const rt_judge *judge;
    rt_assignment *placed;
    float caution; /* how much of the squares counts against a match */
    /* A tree over the sites. Node n has the greater priority of 2n and 2n + 1, and site s is the
     * leaf `leaves` + s. */
    int32_t leaves;
    float *priority;
    int32_t *choice; /* per site */
    /* Per column. */
    float *fit, *local_fit;
    float *tied;    /* the squares of its ties to placed columns */
    float *product; /* with the site under review; all 0 between reviews */
    int32_t *candidates;
    bool *is_kept;
};

retino_status rt_new_regrowth(retino_context *context, rt_arena *arena, const rt_judge *judge,
                              rt_regrowth **scratch) {
    int32_t columns = judge->ties.vertices, leaves = 1;
    while (leaves < judge->sites->count)
        leaves *= 2;
    *scratch = RT_NEW(context, arena, rt_regrowth, 1);
    RT_CHECK(arena->status);
    **scratch = (rt_regrowth){.judge = judge,
                              .leaves = leaves,
                              .priority = RT_NEW_2D(context, arena, float, 2, leaves),
                              .choice = RT_NEW(context, arena, int32_t, leaves),
                              .fit = RT_NEW(context, arena, float, columns),
                              .local_fit = RT_NEW(context, arena, float, columns),
                              .tied = RT_NEW(context, arena, float, columns),
                              .product = RT_NEW(context, arena, float, columns),
                              .candidates = RT_NEW(context, arena, int32_t, columns + 1),
                              .is_kept = RT_NEW(context, arena, bool, columns)};
    return arena->status;
}

static void set_priority(const rt_regrowth *self, int32_t site, float priority) {
    int32_t node = self->leaves + site;
    for (self->priority[node] = priority; node > 1; node /= 2)
        self->priority[node / 2] = RT_MAX(self->priority[node], self->priority[node ^ 1]);
}

static void clear_priorities(const rt_regrowth *self) {
    for (int32_t node = 0; node < 2 * self->leaves; node++)
        self->priority[node] = -INFINITY;
}

/* RT_NO_SITE where none has a priority. */
static int32_t first_site(const rt_regrowth *self) {
    int32_t node = 1;
    while (node < self->leaves)
        node = 2 * node + (self->priority[2L * node + 1] > self->priority[2L * node]);
    return self->priority[node] > -INFINITY ? node - self->leaves : RT_NO_SITE;
}

/* One column can fit by chance, so each is judged together with those that it is tied to. */
static void measure_fits(const rt_regrowth *self, const rt_site_assignment *state) {
    for (int32_t column = 0; column < state->placed.columns; column++)
        self->fit[column] = (float)rt_column_match(state, column);
    for (int32_t column = 0; column < state->placed.columns; column++) {
        float sum = self->fit[column], total = 1;
        RT_EACH_LINK (tie, &self->judge->ties, column) {
            sum += tie->weight * tie->weight * self->fit[tie->to];
            total += tie->weight * tie->weight;
        }
        self->local_fit[column] = sum / total;
    }
}

/* Floods from a column that fits well, always to the best fit on the rim. */
static void choose_kept(const rt_regrowth *self, rt_site_assignment *state, int32_t wanted) {
    const rt_assignment *placed = &state->placed;
    const rt_sites *sites = self->judge->sites;
    int32_t centre = rt_random_below(&state->random, placed->columns);
    for (int32_t trial = rt_random_below(&state->random, placed->columns); trial > 0; trial--) {
        int32_t column = rt_random_below(&state->random, placed->columns);
        centre = self->local_fit[column] > self->local_fit[centre] ? column : centre;
    }
    memset(self->is_kept, 0, (size_t)placed->columns);
    clear_priorities(self);
    for (int32_t site = placed->site_of[centre]; site != RT_NO_SITE && wanted-- > 0;
         site = first_site(self)) {
        self->is_kept[placed->column_at[site]] = true;
        set_priority(self, site, -INFINITY);
        for (int i = 0; i < RT_MIN(RING, sites->near_count); i++) {
            int32_t next = rt_near_sites(sites, site)[i].index, column = placed->column_at[next];
            if (column != RT_NO_COLUMN && !self->is_kept[column])
                set_priority(self, next, self->local_fit[column]);
        }
    }
}

/* Finds the best unplaced column for a vacant site, among those tied to the columns around it. The
 * site's priority is that column's match, and its lead over the next. */
static void review_site(const rt_regrowth *self, int32_t site) {
    const rt_assignment *placed = self->placed;
    int32_t count = 0;
    float squares = 0, best = -INFINITY, second = -INFINITY;
    RT_EACH_LINK (near, &self->judge->closeness, site) {
        int32_t column = placed->column_at[near->to];
        if (column == RT_NO_COLUMN)
            continue;
        squares += near->weight * near->weight;
        RT_EACH_LINK (tie, &self->judge->ties, column) {
            self->candidates[count] = tie->to;
            count += self->product[tie->to] == 0;
            self->product[tie->to] += near->weight * tie->weight + 1e-12F;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t column = self->candidates[i];
        float match = self->product[column] - self->caution * (self->tied[column] + squares) / 2;
        self->product[column] = 0;
        if (placed->site_of[column] != RT_NO_SITE)
            continue;
        second = RT_MAX(second, RT_MIN(best, match));
        self->choice[site] = match > best ? column : self->choice[site];
        best = RT_MAX(best, match);
    }
    set_priority(self, site, best + LEAD * (best - RT_MAX(second, -self->caution * squares / 2)));
}

static void put_column(const rt_regrowth *self, int32_t column, int32_t site) {
    self->placed->site_of[column] = site;
    self->placed->column_at[site] = column;
    RT_EACH_LINK (tie, &self->judge->ties, column) {
        self->tied[tie->to] += tie->weight * tie->weight;
    }
}

static void review_rim(const rt_regrowth *self, int32_t site) {
    const rt_sites *sites = self->judge->sites;
    for (int i = 0; i < RT_MIN(RING, sites->near_count); i++)
        if (self->placed->column_at[rt_near_sites(sites, site)[i].index] == RT_NO_COLUMN)
            review_site(self, rt_near_sites(sites, site)[i].index);
}

/* Fills the first site, and returns it; RT_NO_SITE where there is none. */
static int32_t grow_one(const rt_regrowth *self) {
    for (int32_t site; (site = first_site(self)) != RT_NO_SITE;) {
        /* Placements farther off may have changed its choice since. */
        int32_t choice = self->choice[site];
        review_site(self, site);
        if (self->choice[site] != choice || self->placed->site_of[choice] != RT_NO_SITE)
            continue;
        set_priority(self, site, -INFINITY);
        put_column(self, choice, site);
        review_rim(self, site);
        return site;
    }
    return RT_NO_SITE;
}

/* Growth stops where no placed column is tied to another. The rest go anywhere. */
static void grow_all(const rt_regrowth *self) {
    while (grow_one(self) != RT_NO_SITE)
        continue;
    const rt_assignment *placed = self->placed;
    for (int32_t column = 0, site = 0; column < placed->columns; column++) {
        if (placed->site_of[column] != RT_NO_SITE)
            continue;
        while (placed->column_at[site] != RT_NO_COLUMN)
            site++;
        put_column(self, column, site);
    }
}

void rt_regrow(rt_regrowth *scratch, rt_site_assignment *state, double share) {
    rt_assignment *placed = scratch->placed = &state->placed;
    scratch->judge = state->judge;
    scratch->caution = (float)rt_random_between(&state->random, LEAST_CAUTION, MOST_CAUTION);
    measure_fits(scratch, state);
    choose_kept(scratch, state, (int32_t)fmax(share * placed->columns, RING));
    memset(scratch->tied, 0, sizeof(float) * (size_t)placed->columns);
    for (int32_t column = 0; column < placed->columns; column++) {
        int32_t site = placed->site_of[column];
        placed->site_of[column] = RT_NO_SITE;
        placed->column_at[site] = RT_NO_COLUMN;
        if (scratch->is_kept[column] || (state->is_pinned && state->is_pinned[column]))
            put_column(scratch, column, site);
    }
    clear_priorities(scratch);
    for (int32_t site = 0; site < placed->sites; site++)
        if (placed->column_at[site] == RT_NO_COLUMN)
            review_site(scratch, site);
    grow_all(scratch);
}

/* Two columns, and a site for each. */
typedef struct seed {
    int32_t column[2], site[2];
} seed;

static void plant(const rt_regrowth *self, const seed *pair) {
    for (int i = 0; i < 2; i++)
        put_column(self, pair->column[i], pair->site[i]);
    for (int i = 0; i < 2; i++)
        review_rim(self, pair->site[i]);
}

/* The sum of the squared differences between ties and closeness, among the patch's sites, over the
 * sum of their squares. */
static double patch_misfit(const rt_regrowth *self, const int32_t *patch, int size) {
    double products = 0, squares = 1e-30;
    for (int i = 0; i < size; i++) {
        int32_t column = self->placed->column_at[patch[i]];
        squares += self->tied[column];
        RT_EACH_LINK (near, &self->judge->closeness, patch[i]) {
            int32_t other = self->placed->column_at[near->to];
            if (other == RT_NO_COLUMN)
                continue;
            squares += near->weight * near->weight;
            products += near->weight * rt_graph_weight(&self->judge->ties, column, other);
        }
    }
    return 1 - 2 * products / squares;
}

/* Leaves nothing placed, as it found it. */
static double try_seed(const rt_regrowth *self, const seed *pair) {
    const rt_sites *sites = self->judge->sites;
    int32_t patch[SEED_PATCH] = {pair->site[0], pair->site[1]};
    int size = 2;
    plant(self, pair);
    while (size < SEED_PATCH && (patch[size] = grow_one(self)) != RT_NO_SITE)
        size++;
    double misfit = patch_misfit(self, patch, size);
    for (int i = 0; i < size; i++) {
        int32_t column = self->placed->column_at[patch[i]];
        self->placed->site_of[column] = RT_NO_SITE;
        self->placed->column_at[patch[i]] = RT_NO_COLUMN;
        RT_EACH_LINK (tie, &self->judge->ties, column) {
            self->tied[tie->to] = 0;
        }
        for (int rank = 0; rank < RT_MIN(RING, sites->near_count); rank++)
            set_priority(self, rt_near_sites(sites, patch[i])[rank].index, -INFINITY);
    }
    return misfit;
}

void rt_grow_from_seed(rt_regrowth *scratch, rt_site_assignment *state) {
    const rt_sites *sites = scratch->judge->sites;
    int32_t first = rt_random_below(&state->random, state->placed.columns);
    rt_link strongest = {first, 0};
    RT_EACH_LINK (tie, &scratch->judge->ties, first) {
        strongest = tie->weight > strongest.weight ? *tie : strongest;
    }
    if (strongest.to == first)
        return;
    scratch->judge = state->judge;
    scratch->placed = &state->placed;
    scratch->caution = MOST_CAUTION;
    rt_reassign(&state->placed, NULL);
    memset(scratch->tied, 0, sizeof(float) * (size_t)state->placed.columns);
    clear_priorities(scratch);
    seed best = {{0}, {0}};
    double least = INFINITY;
    for (int32_t site = 0; site < sites->count; site++) {
        for (int rank = 0; rank < RT_MIN(2, sites->near_count); rank++) {
            seed pair = {{first, strongest.to}, {site, rt_near_sites(sites, site)[rank].index}};
            double misfit = try_seed(scratch, &pair);
            best = misfit < least ? pair : best;
            least = fmin(least, misfit);
        }
    }
    plant(scratch, &best);
    grow_all(scratch);
}
