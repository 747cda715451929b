#include "layout/prediction/growth.h"

#include "layout/prediction/lookahead.h"
#include "layout/prediction/tuning.h"

#include <string.h>

typedef struct rt_proposal proposal;

retino_status rt_new_grower(retino_context *context, rt_arena *arena, const rt_frames *frames,
                            int32_t side, rt_grower *grower) {
    *grower = (rt_grower){.heap = RT_NEW_2D(context, arena, proposal, side, side),
                          .heap_place = RT_NEW_2D(context, arena, int32_t, side, side),
                          .order = RT_NEW(context, arena, rt_ranked, frames->pixels),
                          .centre = RT_NO_CELL};
    return rt_new_piece(context, arena, frames, side, &grower->piece);
}

/* Puts a proposal where it belongs in the heap, starting from a place that is vacant. */
static void sift(rt_grower *self, int32_t place, proposal own) {
    proposal *heap = self->heap;
    while (place > 1 && heap[place / 2].priority < own.priority) {
        heap[place] = heap[place / 2];
        self->heap_place[heap[place].cell] = place;
        place /= 2;
    }
    for (int32_t child = 2 * place; child <= self->proposals; child = 2 * place) {
        child += child < self->proposals && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= own.priority)
            break;
        heap[place] = heap[child];
        self->heap_place[heap[place].cell] = place;
        place = child;
    }
    heap[place] = own;
    self->heap_place[own.cell] = place;
}

static void push(rt_grower *self, int32_t cell, int32_t pixel, double priority) {
    priority *= exp(rt_random_between(&self->piece.random, -JITTER, JITTER));
    self->piece.merit[cell] = (float)priority;
    sift(self, self->heap_place[cell] ? self->heap_place[cell] : ++self->proposals,
         (proposal){(float)priority, cell, pixel});
}

static proposal pop(rt_grower *self) {
    proposal first = self->heap[1], last = self->heap[self->proposals--];
    if (self->proposals > 0)
        sift(self, 1, last);
    self->heap_place[first.cell] = 0;
    return first;
}

static bool is_within(const rt_piece *piece, int32_t cell, int32_t centre, double radius) {
    int32_t down = cell / piece->side - centre / piece->side;
    int32_t across = cell % piece->side - centre % piece->side;
    return down * down + across * across <= radius * radius;
}

static bool may_change(const rt_grower *self, int32_t cell) {
    return self->centre == RT_NO_CELL || is_within(&self->piece, cell, self->centre, self->reach);
}

static bool completes_square(const rt_piece *piece, int32_t cell) {
    const int32_t *at = piece->pixel_at + cell;
    for (int32_t down = -piece->side; down <= piece->side; down += 2 * piece->side)
        for (int across = -1; across <= 1; across += 2)
            if (at[down] >= 0 && at[across] >= 0 && at[down + across] >= 0)
                return true;
    return false;
}

/* A look ahead is dear, so it waits until no cell has twice a clear lead without one. */
static void propose(rt_grower *self, int32_t cell) {
    rt_piece *piece = &self->piece;
    rt_ranked best[2];
    if (piece->pixel_at[cell] != RT_EMPTY || !may_change(self, cell) ||
        rt_count_filled(piece, cell, RT_SIDES) == 0)
        return;
    bool is_cornered = completes_square(piece, cell);
    if (is_cornered && rt_rank_candidates(piece, cell, best, 2) == 2 &&
        best[1].cost - best[0].cost > CLEAR_LEAD)
        push(self, cell, best->index, 2 * (best[1].cost - best[0].cost));
    else
        push(self, cell, RT_EMPTY, (is_cornered ? 4 : 2) * CLEAR_LEAD);
}

static void look_ahead(rt_grower *self, int32_t cell) {
    int32_t cells[RT_LONGEST_PATH];
    rt_path paths[RT_WIDEST_BEAM];
    int length = rt_choose_strip(&self->piece, cell, LOOKAHEAD_CELLS, cells);
    int count = rt_search_paths(&self->piece, cells, &length, LOOKAHEAD_WIDTH, 2, paths);
    int rival = 1;
    while (rival < count && paths[rival].pixel[0] == paths[0].pixel[0])
        rival++;
    double lead = rival < count ? paths[rival].cost - paths[0].cost : UNCONTESTED;
    if (count > 0)
        push(self, cell, paths->pixel[0], completes_square(&self->piece, cell) ? lead : lead / 2);
}

static void grow(rt_grower *self, int32_t size) {
    rt_piece *piece = &self->piece;
    while (self->proposals > 0 && piece->size < size &&
           !(piece->size % 1024 == 0 && rt_task_cancelled(piece->context, piece->worker))) {
        proposal next = pop(self);
        if (next.pixel == RT_EMPTY) {
            look_ahead(self, next.cell);
        } else if (isnan(piece->merit[next.cell]) || piece->cell_of[next.pixel] != RT_NO_CELL) {
            propose(self, next.cell);
        } else {
            rt_put(piece, next.cell, next.pixel);
            for (int i = 0; i < RT_RING; i++)
                propose(self, next.cell + piece->step[i]);
        }
    }
    for (; self->proposals > 0; self->proposals--)
        self->heap_place[self->heap[self->proposals].cell] = 0;
}

void rt_grow_piece(rt_grower *self, int32_t size) {
    rt_piece *piece = &self->piece;
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        for (int side = 0; piece->cell_of[pixel] != RT_NO_CELL && side < RT_SIDES; side++)
            if (!self->heap_place[piece->cell_of[pixel] + piece->step[side]])
                propose(self, piece->cell_of[pixel] + piece->step[side]);
    grow(self, RT_MIN(size, piece->frames->pixels));
}

enum {
    TRIAL_REACH = 9, /* cells, beyond which a trial changes no margin */
    TRIAL_CELLS = (2 * TRIAL_REACH + 1) * (2 * TRIAL_REACH + 1)
};

static int list_disc(const rt_piece *piece, int32_t centre, double radius, int32_t *cells) {
    int count = 0, reach = RT_MIN((int)radius, TRIAL_REACH);
    for (int down = -reach; down <= reach; down++)
        for (int across = -reach; across <= reach; across++)
            if (down * down + across * across <= radius * radius)
                cells[count++] = centre + down * piece->side + across;
    return count;
}

static double sum_margins(rt_piece *piece, const int32_t *cells, int count, double toll) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        if (piece->pixel_at[cells[i]] >= 0)
            sum += rt_margin(piece, cells[i]) - toll;
    return sum;
}

/* All margins are measured before the first pixel goes. */
static void remove_weak(rt_piece *piece, const int32_t *cells, int count, double bar) {
    bool is_weak[TRIAL_CELLS];
    for (int i = 0; i < count; i++)
        is_weak[i] = piece->pixel_at[cells[i]] >= 0 && rt_margin(piece, cells[i]) < bar;
    for (int i = 0; i < count; i++)
        if (is_weak[i])
            rt_put(piece, cells[i], RT_EMPTY);
}

bool rt_try_regrowth(rt_grower *self, int32_t centre, double radius, double toll, bool keeps_all) {
    rt_piece *piece = &self->piece;
    int32_t judged[TRIAL_CELLS], open[TRIAL_CELLS], pixels[TRIAL_CELLS];
    float margins[TRIAL_CELLS];
    self->centre = centre;
    self->reach = radius + TRIAL_RIM;
    int count = list_disc(piece, centre, self->reach + 3, judged);
    int opened = list_disc(piece, centre, self->reach, open);
    double before = sum_margins(piece, judged, count, toll);
    for (int i = 0; i < count; i++) {
        pixels[i] = piece->pixel_at[judged[i]];
        margins[i] = piece->merit[judged[i]];
    }
    remove_weak(piece, open, opened, 0);
    for (int i = 0; i < opened; i++)
        if (piece->pixel_at[open[i]] >= 0 && is_within(piece, open[i], centre, radius))
            rt_put(piece, open[i], RT_EMPTY);
    for (int i = 0; i < opened; i++)
        propose(self, open[i]);
    grow(self, piece->frames->pixels);
    if (!keeps_all)
        remove_weak(piece, open, opened, toll);
    self->centre = RT_NO_CELL;

    bool is_same = true;
    for (int i = 0; i < count; i++)
        is_same &= pixels[i] == piece->pixel_at[judged[i]];
    if (!is_same && sum_margins(piece, judged, count, toll) > before)
        return true;
    for (int i = 0; i < count; i++)
        if (piece->pixel_at[judged[i]] != pixels[i])
            rt_put(piece, judged[i], RT_EMPTY);
    for (int i = 0; i < count; i++)
        if (piece->pixel_at[judged[i]] != pixels[i])
            rt_put(piece, judged[i], pixels[i]);
    for (int i = 0; i < count; i++)
        piece->merit[judged[i]] = margins[i];
    return false;
}
