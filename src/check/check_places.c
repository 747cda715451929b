/* The channels that are not where the map says. The map has the benefit of the doubt: a change must
 * gain far more than the changes that this recording suggests all over a map. */

#include "check/check.h"
#include "layout/site_search/site_assignment.h"
#include "layout/site_search/site_search.h"

#include <string.h>

#define LEAST_GAIN 0.05     /* per column moved, where a column's ties add up to 1 */
#define CLEAR_LOSS 0.03     /* what most columns lose by their best move, in a clear recording */
#define OVER_THE_NOISE 4    /* a fault gains so many times what ordinary moves do */
#define PULL_OF_A_HOLE 0.6  /* taken off a move to an empty site; see gain_of_move() */
#define NOISE_QUANTILE 0.75 /* of the best gains; faults are too few to reach down to it */
#define WRONG_ALL_OVER 0.25 /* the gain per column at which the map is given up */
#define SURE_AGREEMENT 0.9  /* under this a fit is too doubtful to correct a map */

enum {
    NEIGHBOURS_HEARD = 4, /* the sides of a square */
    PARTNERS_TRIED = 3,   /* a column's true site lies beside its strongest few */
    SITES_TRIED = 14,     /* around each of those */
    MOST_ROUNDS = 32      /* only a bound, as rounds end when nothing moves */
};

typedef struct inquiry {
    rt_check *check;
    int32_t columns;
    rt_site_costs costs;
    rt_site_assignment given, now;
    rt_ranked *moves; /* each column's best; the cost is minus the gain */
    int32_t *target;
} inquiry;

/* The columns around a dead one are tied across its site, which draws them into it. */
static double gain_of_move(const inquiry *self, int32_t column, int32_t site) {
    bool is_hole = self->now.placed.column_at[site] == RT_NO_COLUMN &&
                   self->given.placed.column_at[site] == RT_NO_COLUMN;
    return rt_move_gain(&self->now, column, site) - (is_hole ? PULL_OF_A_HOLE : 0);
}

/* Makes the moves that lead to the fitted sites, one closed chain at a time, where they pay. */
static void follow_chain(inquiry *self, int32_t column, const int32_t *fitted) {
    rt_site_assignment *now = &self->now;
    int32_t length = 0, *moved = self->target, *from = self->target + self->columns;
    double gain = 0;
    while (column != RT_NO_COLUMN && now->placed.site_of[column] != fitted[column]) {
        int32_t displaced = now->placed.column_at[fitted[column]];
        gain += gain_of_move(self, column, fitted[column]);
        moved[length] = column;
        from[length++] = now->placed.site_of[column];
        rt_move_column(&now->placed, column, fitted[column]);
        column = displaced;
    }
    if (gain < LEAST_GAIN * (length + 1))
        while (length-- > 0)
            rt_move_column(&now->placed, moved[length], from[length]);
}

static retino_status follow_fit(retino_context *context, inquiry *self) {
    rt_check *check = self->check;
    rt_arena *arena = check->arena;
    int32_t *all = RT_NEW(context, arena, int32_t, self->columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < self->columns; column++)
        all[column] = column;
    rt_site_problem problem = {&check->usable.graph,
                               &check->sites,
                               &self->costs,
                               check->seed,
                               RETINO_EFFORT_AUTO,
                               self->columns,
                               all,
                               self->given.placed.site_of,
                               true};
    rt_search_result found;
    rt_site_assignment fitted;
    RT_CHECK(rt_search_sites(context, arena, &problem, &found));
    for (int32_t column = 0; column < self->columns; column++)
        found.site_of[column] = check->sites.site_in[found.site_of[column]];
    RT_CHECK(rt_new_site_assignment(context, arena, &self->costs, found.site_of, &fitted));
    double gain = (rt_site_score(&fitted) - rt_site_score(&self->now)) / self->columns;
    if (gain > WRONG_ALL_OVER) {
        self->now = fitted;
        if (found.agreement < SURE_AGREEMENT)
            rt_note(context, RETINO_WARNING,
                    "the map is wrong in much of the array, and the recording leaves the right "
                    "one in doubt; the corrected map is a guess");
    } else if (found.is_grid && found.agreement >= SURE_AGREEMENT) {
        for (int32_t column = 0; column < self->columns; column++) {
            RT_CHECK(rt_poll(context));
            follow_chain(self, column, fitted.placed.site_of);
        }
    }
    return RETINO_OK;
}

/* Per column that moves. */
static double gain_of(const inquiry *self, int32_t column, int32_t site) {
    return gain_of_move(self, column, site) / 2;
}

/* Tries the sites around the column's strongest partners. */
static void find_best_moves(inquiry *self) {
    const rt_partners *partners = &self->check->usable.graph.partners;
    const rt_sites *sites = &self->check->sites;
    for (int32_t column = 0; column < self->columns; column++) {
        rt_ranked *move = &self->moves[column];
        *move = (rt_ranked){INFINITY, column};
        for (int rank = 0; rank < RT_MIN(PARTNERS_TRIED, partners->length); rank++) {
            int32_t around = self->now.placed.site_of[rt_partners_of(partners, column)[rank].index];
            for (int i = -1; i < RT_MIN(SITES_TRIED, sites->near_count); i++) {
                int32_t site = i < 0 ? around : rt_near_sites(sites, around)[i].index;
                double cost = site == self->now.placed.site_of[column]
                                  ? INFINITY
                                  : -gain_of(self, column, site);
                self->target[column] = cost < move->cost ? site : self->target[column];
                move->cost = fmin(move->cost, cost);
            }
        }
    }
    rt_rank(self->moves, self->columns);
}

static double likeness_to_neighbours(const inquiry *self, const rt_site_assignment *state,
                                     int32_t column) {
    const rt_sites *sites = &self->check->sites;
    double sum = 0, count = 0;
    for (int i = 0; i < sites->near_count && count < NEIGHBOURS_HEARD; i++) {
        int32_t other =
            state->placed.column_at[rt_near_sites(sites, state->placed.site_of[column])[i].index];
        sum += other == RT_NO_COLUMN
                   ? 0
                   : fabs(rt_correlation(&self->check->usable.graph.columns, column, other));
        count += other != RT_NO_COLUMN;
    }
    return sum / fmax(count, 1);
}

static double likeness_of_pair(const inquiry *self, int32_t column, int32_t other) {
    return likeness_to_neighbours(self, &self->now, column) +
           (other == RT_NO_COLUMN ? 0 : likeness_to_neighbours(self, &self->now, other));
}

/* The plain correlations, which the user is shown as the evidence, must bear the move out. */
static bool move_if_borne_out(inquiry *self, int32_t column, int32_t site) {
    int32_t from = self->now.placed.site_of[column], other = self->now.placed.column_at[site];
    double before = likeness_of_pair(self, column, other);
    rt_move_column(&self->now.placed, column, site);
    if (likeness_of_pair(self, column, other) > before)
        return true;
    rt_move_column(&self->now.placed, column, from);
    return false;
}

static retino_status make_clear_swaps(retino_context *context, inquiry *self) {
    bool has_moved = true;
    for (int round = 0; has_moved && round < MOST_ROUNDS; round++) {
        RT_CHECK(rt_poll(context));
        find_best_moves(self);
        double noise = -self->moves[(int32_t)((1 - NOISE_QUANTILE) * self->columns)].cost;
        double bar = LEAST_GAIN + OVER_THE_NOISE * fmax(noise + CLEAR_LOSS, 0);
        has_moved = false;
        double greatest = 0;
        for (int32_t i = 0; i < self->columns && -self->moves[i].cost > bar; i++) {
            int32_t column = self->moves[i].index, site = self->target[column];
            /* A lesser move may only be an echo of a greater fault, so it waits a round. */
            if (site == self->now.placed.site_of[column] ||
                gain_of(self, column, site) <= fmax(bar, greatest / 2) ||
                !move_if_borne_out(self, column, site))
                continue;
            greatest = fmax(greatest, -self->moves[i].cost);
            has_moved = true;
        }
    }
    return RETINO_OK;
}

/* A dead or bridged column whose site was taken goes to the one that its chain left empty. */
static void correct_sites(const inquiry *self, const int32_t *index) {
    rt_check *check = self->check;
    for (int32_t column = 0; column < check->moments->columns; column++) {
        int32_t *site = &check->site_of[column];
        if (index[column] >= 0)
            *site = self->now.placed.site_of[index[column]];
        while (index[column] < 0 && *site != RT_NO_SITE &&
               self->now.placed.column_at[*site] != RT_NO_COLUMN)
            *site = self->given.placed.site_of[self->now.placed.column_at[*site]];
    }
}

/* Columns that took each other's sites make one fault. */
static retino_status name_faults(retino_context *context, const inquiry *self) {
    rt_check *check = self->check;
    int64_t width = check->moments->columns;
    int32_t *holder = RT_NEW(context, check->arena, int32_t, check->sites.count);
    int32_t *members = RT_NEW(context, check->arena, int32_t, width);
    bool *is_named = RT_NEW(context, check->arena, bool, width);
    const int32_t *index = rt_index_columns(context, check->arena, &check->usable.graph.columns);
    RT_CHECK(check->arena->status);
    memset(holder, RT_NO_COLUMN, sizeof *holder * (size_t)check->sites.count);
    for (int32_t column = 0; column < width; column++)
        if (check->site_of[column] != RT_NO_SITE)
            holder[check->site_of[column]] = column;
    correct_sites(self, index);
    for (int32_t first = 0; first < width; first++) {
        if (check->site_of[first] == RT_NO_SITE || holder[check->site_of[first]] == first ||
            is_named[first])
            continue;
        int32_t count = 0, column = first;
        double before = 0, after = 0, heard = 0;
        for (; column != RT_NO_COLUMN && !is_named[column];
             column = holder[check->site_of[column]]) {
            is_named[members[count++] = column] = true;
            if (index[column] < 0)
                continue;
            before += likeness_to_neighbours(self, &self->given, index[column]);
            after += likeness_to_neighbours(self, &self->now, index[column]);
            heard++;
        }
        rt_add_fault(
            &check->faults, count == 2 && column == first ? RT_SWAPPED : RT_MISPLACED, members,
            count,
            "the correlation with the neighbours is %.3f on the map, and %.3f once corrected",
            before / fmax(heard, 1), after / fmax(heard, 1));
    }
    return RETINO_OK;
}

retino_status rt_find_misplaced(retino_context *context, rt_check *check) {
    rt_arena *arena = check->arena;
    const rt_correlations *usable = &check->usable.graph.columns;
    if (usable->count < 2)
        return RETINO_OK;
    inquiry self = {check, usable->count, .moves = RT_NEW(context, arena, rt_ranked, usable->count),
                    .target = RT_NEW_2D(context, arena, int32_t, 2, usable->count)};
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < usable->count; i++)
        self.target[i] = check->site_of[usable->column[i]];
    RT_CHECK(rt_find_site_costs(context, arena, &check->usable.graph, &check->sites, &self.costs));
    RT_CHECK(rt_new_site_assignment(context, arena, &self.costs, self.target, &self.given));
    RT_CHECK(rt_new_site_assignment(context, arena, &self.costs, self.target, &self.now));
    RT_CHECK(make_clear_swaps(context, &self));
    RT_CHECK(follow_fit(context, &self));
    RT_CHECK(make_clear_swaps(context, &self));
    return name_faults(context, &self);
}
