#include "layout/growth.h"

#include <math.h>

enum {
    NEAR = 9,           /* the squared distance within which a partner has a say */
    SEED_TRIALS = 4,    /* columns tried for the first piece */
    VACANCY_TRIALS = 64 /* sites tried for a column that fits nowhere */
};

typedef struct growth {
    rt_board *board;
    int32_t unplaced;
    uint64_t stamp;
    float appeal[NEAR + 2]; /* of a placed partner, by squared distance */
    float caution;          /* how much a runner-up lowers an opening's priority */
    float jitter;
    uint32_t jitter_key;
} growth;

/* The heap counts from 1, so that 0 in `opening_of` means "not in it". */
static void settle_opening(rt_board *board, int32_t slot, rt_opening opening) {
    rt_opening *heap = board->openings;
    for (; slot > 1 && heap[slot / 2].priority < opening.priority; slot /= 2) {
        heap[slot] = heap[slot / 2];
        board->opening_of[heap[slot].site] = slot;
    }
    for (int32_t child; (child = 2 * slot) <= board->opening_count; slot = child) {
        child += child < board->opening_count && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= opening.priority)
            break;
        heap[slot] = heap[child];
        board->opening_of[heap[slot].site] = slot;
    }
    heap[slot] = opening;
    board->opening_of[opening.site] = slot;
}

static void close_opening(rt_board *board, int32_t site) {
    int32_t slot = board->opening_of[site];
    if (slot == 0)
        return;
    board->opening_of[site] = 0;
    rt_opening last = board->openings[board->opening_count--];
    if (last.site != site)
        settle_opening(board, slot, last);
}

static float appeal(const growth *self, int32_t column, int32_t site) {
    const rt_board *board = self->board;
    float sum = 0;
    RT_EACH_LINK (bond, board->bonds, column) {
        int32_t other = board->site_of[bond->to];
        /* No branch, as it could not be predicted: an unplaced partner lies at distance 0. */
        int32_t reach = rt_board_reach(board, site, other == RT_NO_SITE ? site : other);
        sum += bond->weight * self->appeal[RT_MIN(reach, NEAR + 1)];
    }
    uint32_t noise = ((uint32_t)column * 0x9e3779b1U + (uint32_t)site) * self->jitter_key;
    return sum * (1 + self->jitter * (float)(int32_t)noise);
}

/* Finds the best unplaced column for an empty site among its side neighbours' partners. */
static void review_site(growth *self, int32_t site) {
    rt_board *board = self->board;
    if (board->site_stamp[site] != self->stamp) {
        board->site_stamp[site] = self->stamp;
        board->vacancies[board->vacancy_count++] = site;
    }
    uint64_t stamp = ++board->stamp;
    const int32_t *neighbours = rt_neighbours(board->geometry, site);
    float best = -INFINITY, second = 0;
    int32_t choice = RT_NO_COLUMN;
    for (int side = 0; side < board->geometry->sides; side++) {
        if (neighbours[side] == RT_NO_SITE || board->column_at[neighbours[side]] == RT_NO_COLUMN)
            continue;
        RT_EACH_LINK (bond, board->bonds, board->column_at[neighbours[side]]) {
            if (board->site_of[bond->to] != RT_NO_SITE || board->column_stamp[bond->to] == stamp)
                continue;
            board->column_stamp[bond->to] = stamp;
            float score = appeal(self, bond->to, site);
            second = RT_MAX(second, RT_MIN(best, score));
            choice = score > best ? bond->to : choice;
            best = RT_MAX(best, score);
        }
    }
    if (choice == RT_NO_COLUMN) {
        close_opening(board, site);
        return;
    }
    int32_t slot = board->opening_of[site] ? board->opening_of[site] : ++board->opening_count;
    settle_opening(board, slot, (rt_opening){best - self->caution * second, site, choice});
}

static bool is_empty(const rt_board *board, int32_t site) {
    return site != RT_NO_SITE && board->column_at[site] == RT_NO_COLUMN;
}

static void place(growth *self, int32_t column, int32_t site) {
    rt_board *board = self->board;
    const rt_geometry *geometry = board->geometry;
    close_opening(board, site);
    rt_board_put(board, column, site);
    self->unplaced--;
    const int32_t *neighbours = rt_neighbours(geometry, site);
    for (int i = 0; i < geometry->ring; i++)
        if (is_empty(board, neighbours[i]) &&
            (i < geometry->sides || board->opening_of[neighbours[i]]))
            review_site(self, neighbours[i]);
}

static void review_once(growth *self, int32_t site) {
    if (is_empty(self->board, site) && self->board->site_stamp[site] != self->stamp)
        review_site(self, site);
}

static void find_openings(growth *self) {
    rt_board *board = self->board;
    for (int32_t i = 0; i < board->lifted_count; i++) {
        review_once(self, board->lifted_from[i]);
        if (board->site_of[board->lifted[i]] != RT_NO_SITE)
            continue;
        self->unplaced++;
        RT_EACH_LINK (bond, board->bonds, board->lifted[i]) {
            int32_t site = board->site_of[bond->to];
            for (int side = 0; site != RT_NO_SITE && side < board->geometry->sides; side++)
                review_once(self, rt_neighbours(board->geometry, site)[side]);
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

/* Starts an empty board with three corners of a strong square or triangle, in the middle of the
 * geometry. */
static void plant_seed(growth *self) {
    rt_board *board = self->board;
    const rt_geometry *geometry = board->geometry;
    int32_t seed[3] = {rt_random_below(&board->random, board->columns), -1, -1}, corners[3] = {0};
    float best = 0;
    for (int trial = 0; trial < SEED_TRIALS; trial++) {
        float strength = (geometry->form.is_hex ? best_triangle : best_square)(
            board->bonds, rt_random_below(&board->random, board->columns), corners);
        for (int i = 0; strength > best && i < 3; i++)
            seed[i] = corners[i];
        best = RT_MAX(best, strength);
    }
    place(self, seed[0], geometry->centre);
    if (best == 0 || geometry->axes < 2)
        return;
    int first_axis = rt_random_below(&board->random, geometry->axes);
    for (int i = 0; i < 2; i++) {
        int side = 2 * ((first_axis + i) % geometry->axes);
        int32_t site = rt_neighbours(geometry, geometry->centre)[side];
        if (is_empty(board, site))
            place(self, seed[1 + i], site);
    }
}

/* For a column with no empty site beside any partner. */
static int32_t best_vacancy(growth *self, int32_t column) {
    rt_board *board = self->board;
    int32_t choice = RT_NO_SITE;
    float best = -INFINITY;
    for (int32_t i = 0; i < RT_MIN(board->vacancy_count, VACANCY_TRIALS);) {
        int32_t site = board->vacancies[i];
        if (!is_empty(board, site)) {
            board->vacancies[i] = board->vacancies[--board->vacancy_count];
            continue;
        }
        float worth = rt_board_worth(board, column, site);
        choice = worth > best ? site : choice;
        best = RT_MAX(best, worth);
        i++;
    }
    const bool *is_open = board->geometry->form.is_open;
    while (!is_empty(board, choice) || (is_open && !is_open[choice]))
        choice = rt_random_below(&board->random, board->geometry->sites);
    return choice;
}

/* No one style suits every part of a table, so each growth tries another. */
static growth draw_style(rt_board *board) {
    rt_random *random = &board->random;
    float diagonal = (float)rt_random_between(random, 0, 0.7);
    float penalty = (float)rt_random_between(random, 0, 0.4);
    growth self = {.board = board, .stamp = ++board->stamp};
    self.caution = (float)rt_random_between(random, 0.4, 1);
    self.jitter = (float)rt_random_between(random, 0, 0.15 * 0x1p-31);
    self.jitter_key = (uint32_t)rt_random_bits(random) | 1;
    self.appeal[1] = 1;
    self.appeal[2] = diagonal - 0.3F * penalty;
    for (int reach = 3; reach <= NEAR; reach++)
        self.appeal[reach] = -penalty;
    /* The nearest hexagons that do not touch lie the root of 3 apart. */
    if (board->geometry->form.is_hex)
        self.appeal[3] = self.appeal[2] / 2;
    self.appeal[NEAR + 1] = -penalty * (float)rt_random_between(random, 0, 1);
    return self;
}

void rt_grow(rt_board *board) {
    growth self = draw_style(board);
    board->vacancy_count = 0;
    find_openings(&self);
    if (self.unplaced == board->columns)
        plant_seed(&self);
    int32_t stray = rt_random_below(&board->random, board->lifted_count);
    while (self.unplaced > 0) {
        if (board->opening_count == 0) {
            while (board->site_of[board->lifted[stray]] != RT_NO_SITE)
                stray = (stray + 1) % board->lifted_count;
            place(&self, board->lifted[stray], best_vacancy(&self, board->lifted[stray]));
        } else if (board->site_of[board->openings[1].column] != RT_NO_SITE) {
            review_site(&self, board->openings[1].site);
        } else {
            place(&self, board->openings[1].column, board->openings[1].site);
        }
    }
    for (; board->opening_count > 0; board->opening_count--)
        board->opening_of[board->openings[board->opening_count].site] = 0;
}
