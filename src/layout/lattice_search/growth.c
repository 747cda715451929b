#include "layout/lattice_search/growth.h"

#include "layout/lattice_search/tuning.h"

#include <math.h>

typedef struct growth {
    rt_lattice_assignment *state;
    int32_t unplaced;
    uint64_t stamp;
    float appeal[NEAR + 2]; /* of a placed partner, by squared distance */
    float caution;          /* how much a runner-up lowers an opening's priority */
    float jitter;
    uint32_t jitter_key;
} growth;

/* The heap counts from 1, so that 0 in `opening_of` means "not in it". */
static void settle_opening(rt_lattice_assignment *state, int32_t slot, rt_opening opening) {
    rt_opening *heap = state->openings;
    for (; slot > 1 && heap[slot / 2].priority < opening.priority; slot /= 2) {
        heap[slot] = heap[slot / 2];
        state->opening_of[heap[slot].site] = slot;
    }
    for (int32_t child; (child = 2 * slot) <= state->opening_count; slot = child) {
        child += child < state->opening_count && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= opening.priority)
            break;
        heap[slot] = heap[child];
        state->opening_of[heap[slot].site] = slot;
    }
    heap[slot] = opening;
    state->opening_of[opening.site] = slot;
}

static void close_opening(rt_lattice_assignment *state, int32_t site) {
    int32_t slot = state->opening_of[site];
    if (slot == 0)
        return;
    state->opening_of[site] = 0;
    rt_opening last = state->openings[state->opening_count--];
    if (last.site != site)
        settle_opening(state, slot, last);
}

static float appeal(const growth *self, int32_t column, int32_t site) {
    const rt_lattice_assignment *state = self->state;
    float sum = 0;
    RT_EACH_LINK (bond, state->bonds, column) {
        int32_t other = state->placed.site_of[bond->to];
        /* No branch, as it could not be predicted: an unplaced partner lies at distance 0. */
        int32_t reach = rt_reach(state, site, other == RT_NO_SITE ? site : other);
        sum += bond->weight * self->appeal[RT_MIN(reach, NEAR + 1)];
    }
    uint32_t noise = ((uint32_t)column * 0x9e3779b1U + (uint32_t)site) * self->jitter_key;
    return sum * (1 + self->jitter * (float)(int32_t)noise);
}

/* Finds the best unplaced column for an empty site among its side neighbours' partners. */
static void review_site(growth *self, int32_t site) {
    rt_lattice_assignment *state = self->state;
    if (state->site_stamp[site] != self->stamp) {
        state->site_stamp[site] = self->stamp;
        state->vacancies[state->vacancy_count++] = site;
    }
    uint64_t stamp = ++state->stamp;
    float best = -INFINITY, second = 0;
    int32_t choice = RT_NO_COLUMN;
    for (int side = 0; side < state->geometry->sides; side++) {
        int32_t beside = rt_column_beside(state, site, side);
        if (beside == RT_NO_COLUMN)
            continue;
        RT_EACH_LINK (bond, state->bonds, beside) {
            if (state->placed.site_of[bond->to] != RT_NO_SITE ||
                state->column_stamp[bond->to] == stamp)
                continue;
            state->column_stamp[bond->to] = stamp;
            float score = appeal(self, bond->to, site);
            second = RT_MAX(second, RT_MIN(best, score));
            choice = score > best ? bond->to : choice;
            best = RT_MAX(best, score);
        }
    }
    if (choice == RT_NO_COLUMN) {
        close_opening(state, site);
        return;
    }
    int32_t slot = state->opening_of[site] ? state->opening_of[site] : ++state->opening_count;
    settle_opening(state, slot, (rt_opening){best - self->caution * second, site, choice});
}

static bool is_empty(const rt_lattice_assignment *state, int32_t site) {
    return site != RT_NO_SITE && state->placed.column_at[site] == RT_NO_COLUMN;
}

static void place(growth *self, int32_t column, int32_t site) {
    rt_lattice_assignment *state = self->state;
    const rt_geometry *geometry = state->geometry;
    close_opening(state, site);
    rt_put_column(state, column, site);
    self->unplaced--;
    for (int i = 0; i < geometry->ring; i++) {
        int32_t next = rt_neighbour(geometry, site, i);
        if (is_empty(state, next) && (i < geometry->sides || state->opening_of[next]))
            review_site(self, next);
    }
}

static void review_once(growth *self, int32_t site) {
    if (is_empty(self->state, site) && self->state->site_stamp[site] != self->stamp)
        review_site(self, site);
}

static void find_openings(growth *self) {
    rt_lattice_assignment *state = self->state;
    for (int32_t i = 0; i < state->lifted_count; i++) {
        review_once(self, state->lifted_from[i]);
        if (state->placed.site_of[state->lifted[i]] != RT_NO_SITE)
            continue;
        self->unplaced++;
        RT_EACH_LINK (bond, state->bonds, state->lifted[i]) {
            int32_t site = state->placed.site_of[bond->to];
            for (int side = 0; site != RT_NO_SITE && side < state->geometry->sides; side++)
                review_once(self, rt_neighbour(state->geometry, site, side));
        }
    }
}

/* Finds the best square with the column at a corner: strong sides, weak diagonals. */
static float best_square(const rt_graph *bonds, int32_t column, int32_t *corners) {
    float best = 0;
    RT_EACH_LINK (first, bonds, column) {
        RT_EACH_LINK (across, bonds, first->to) {
            if (across->to == column || RT_MIN(first->weight, across->weight) <= best)
                continue;
            RT_EACH_LINK (last, bonds, across->to) {
                if (last->to == column || last->to == first->to)
                    continue;
                float least = fminf(fminf(first->weight, across->weight),
                                    fminf(last->weight, rt_graph_weight(bonds, column, last->to)));
                least -= 0.5F * (rt_graph_weight(bonds, column, across->to) +
                                 rt_graph_weight(bonds, first->to, last->to));
                if (least > best) {
                    best = least;
                    corners[0] = column;
                    corners[1] = first->to;
                    corners[2] = last->to;
                }
            }
        }
    }
    return best;
}

static float best_triangle(const rt_graph *bonds, int32_t column, int32_t *corners) {
    float best = 0;
    RT_EACH_LINK (first, bonds, column) {
        RT_EACH_LINK (last, bonds, first->to) {
            float least =
                fminf(fminf(first->weight, last->weight), rt_graph_weight(bonds, column, last->to));
            if (least > best) {
                best = least;
                corners[0] = column;
                corners[1] = first->to;
                corners[2] = last->to;
            }
        }
    }
    return best;
}

/* Starts an empty assignment with three corners of a strong square or triangle, in the middle of
 * the geometry. */
static void plant_seed(growth *self) {
    rt_lattice_assignment *state = self->state;
    const rt_geometry *geometry = state->geometry;
    int32_t seed[3] = {rt_random_below(&state->random, state->placed.columns), -1, -1},
            corners[3] = {0};
    float best = 0;
    for (int trial = 0; trial < SEED_TRIALS; trial++) {
        float strength = (geometry->region.lattice->least_ring == 3 ? best_triangle : best_square)(
            state->bonds, rt_random_below(&state->random, state->placed.columns), corners);
        for (int i = 0; strength > best && i < 3; i++)
            seed[i] = corners[i];
        best = RT_MAX(best, strength);
    }
    place(self, seed[0], geometry->centre);
    if (best == 0 || geometry->axes < 2)
        return;
    int first_axis = rt_random_below(&state->random, geometry->axes);
    for (int i = 0; i < 2; i++) {
        int side = 2 * ((first_axis + i) % geometry->axes);
        int32_t site = rt_neighbour(geometry, geometry->centre, side);
        if (is_empty(state, site))
            place(self, seed[1 + i], site);
    }
}

/* For a column with no empty site beside any partner. */
static int32_t best_vacancy(growth *self, int32_t column) {
    rt_lattice_assignment *state = self->state;
    int32_t choice = RT_NO_SITE;
    float best = -INFINITY;
    for (int32_t i = 0; i < RT_MIN(state->vacancy_count, VACANCY_TRIALS);) {
        int32_t site = state->vacancies[i];
        if (!is_empty(state, site)) {
            state->vacancies[i] = state->vacancies[--state->vacancy_count];
            continue;
        }
        float worth = rt_worth_at(state, column, site);
        choice = worth > best ? site : choice;
        best = RT_MAX(best, worth);
        i++;
    }
    const bool *is_open = state->geometry->region.is_open;
    while (!is_empty(state, choice) || (is_open && !is_open[choice]))
        choice = rt_random_below(&state->random, state->geometry->sites);
    return choice;
}

/* No one style suits every part of a table, so each growth tries another. */
static growth draw_style(rt_lattice_assignment *state) {
    rt_random *random = &state->random;
    float diagonal = (float)rt_random_between(random, 0, 0.7);
    float penalty = (float)rt_random_between(random, 0, 0.4);
    growth self = {.state = state, .stamp = ++state->stamp};
    self.caution = (float)rt_random_between(random, 0.4, 1);
    self.jitter = (float)rt_random_between(random, 0, 0.15 * 0x1p-31);
    self.jitter_key = (uint32_t)rt_random_bits(random) | 1;
    self.appeal[1] = 1;
    self.appeal[2] = diagonal - 0.3F * penalty;
    for (int reach = 3; reach <= NEAR; reach++)
        self.appeal[reach] = -penalty;
    /* Diagonal neighbours that lie farther off than a square's count for less. */
    int diagonal_reach = state->geometry->region.lattice->diagonal_reach;
    self.appeal[diagonal_reach] = self.appeal[2] / (float)(diagonal_reach - 1);
    self.appeal[NEAR + 1] = -penalty * (float)rt_random_between(random, 0, 1);
    return self;
}

void rt_grow(rt_lattice_assignment *state) {
    growth self = draw_style(state);
    state->vacancy_count = 0;
    find_openings(&self);
    if (self.unplaced == state->placed.columns)
        plant_seed(&self);
    int32_t stray = rt_random_below(&state->random, state->lifted_count);
    while (self.unplaced > 0) {
        if (state->opening_count == 0) {
            while (state->placed.site_of[state->lifted[stray]] != RT_NO_SITE)
                stray = (stray + 1) % state->lifted_count;
            place(&self, state->lifted[stray], best_vacancy(&self, state->lifted[stray]));
        } else if (state->placed.site_of[state->openings[1].column] != RT_NO_SITE) {
            review_site(&self, state->openings[1].site);
        } else {
            place(&self, state->openings[1].column, state->openings[1].site);
        }
    }
    for (; state->opening_count > 0; state->opening_count--)
        state->opening_of[state->openings[state->opening_count].site] = 0;
}
