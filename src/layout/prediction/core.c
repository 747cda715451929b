#include "layout/prediction/core.h"

#include "layout/prediction/seams.h"
#include "layout/prediction/tuning.h"

enum {
    WEAK = -1,
    STRONG = -2 /* and in no part yet; a part is named after one of its pixels */
};

retino_status rt_new_core(retino_context *context, rt_arena *arena, int32_t pixels, rt_core *core) {
    *core =
        (rt_core){RT_NEW(context, arena, int32_t, pixels), RT_NEW(context, arena, int32_t, pixels),
                  RT_NEW(context, arena, bool, pixels)};
    return arena->status;
}

float rt_smooth_margin(rt_piece *piece, int32_t cell) {
    float sum = rt_margin(piece, cell), count = 1;
    for (int i = 0; i < RT_RING; i++)
        if (piece->pixel_at[cell + piece->step[i]] >= 0) {
            sum += rt_margin(piece, cell + piece->step[i]);
            count++;
        }
    return sum / count;
}

/* Whether a stretch of the seam after the cell would gain by a slip. */
static bool has_slipped(rt_piece *piece, int32_t cell, int axis, double bar) {
    float gains[2] = {0};
    int count = 0, reach = SEAM_REACH;
    for (int i = -reach; i <= reach; i++) {
        int32_t near = cell + i * (axis ? piece->side : 1);
        count += piece->pixel_at[near] >= 0 && rt_add_slip_gains(piece, near, axis, gains);
    }
    return count >= 2 && fmaxf(gains[0], gains[1]) > -SEAM_LEAD * bar * count;
}

static bool is_strong(rt_piece *piece, int32_t cell, double bar) {
    if (cell == RT_NO_CELL || rt_count_filled(piece, cell, RT_RING) < RT_RING)
        return false;
    for (int axis = 0; axis < 2; axis++)
        if (has_slipped(piece, cell, axis, bar) ||
            has_slipped(piece, cell - (axis ? 1 : piece->side), axis, bar))
            return false;
    float least = rt_margin(piece, cell);
    for (int i = 0; i < RT_RING; i++)
        least = fminf(least, rt_margin(piece, cell + piece->step[i]));
    return least > bar * WEAKEST_LINK && rt_smooth_margin(piece, cell) > bar;
}

/* Spreads the parts of the queued pixels over the strong ones, and returns how many are queued. */
static int32_t spread(const rt_piece *piece, rt_core *core, int32_t count) {
    for (int32_t next = 0; next < count; next++)
        for (int side = 0; side < RT_SIDES; side++) {
            int32_t other = piece->pixel_at[piece->cell_of[core->queue[next]] + piece->step[side]];
            if (other >= 0 && core->part[other] == STRONG) {
                core->part[other] = core->part[core->queue[next]];
                core->queue[count++] = other;
            }
        }
    return count;
}

static bool is_surrounded(const rt_piece *piece, const bool *is_in, int32_t pixel, int nearest) {
    bool is_all = is_in[pixel];
    for (int i = 0; is_all && i < nearest; i++) {
        int32_t other = piece->pixel_at[piece->cell_of[pixel] + piece->step[i]];
        is_all = other >= 0 && is_in[other];
    }
    return is_all;
}

int32_t rt_find_core(rt_piece *piece, double bar, int neck, rt_core *core) {
    int32_t pixels = piece->frames->pixels, count = 0;
    int around = (2 * neck + 1) * (2 * neck + 1) - 1;
    rt_ranked best[2] = {{0, INT32_MAX}, {0, INT32_MAX}};
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        core->is_in[pixel] = is_strong(piece, piece->cell_of[pixel], bar);
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        core->part[pixel] = is_surrounded(piece, core->is_in, pixel, around) ? STRONG : WEAK;
    for (int32_t pixel = 0; pixel < pixels; pixel++) {
        if (core->part[pixel] != STRONG)
            continue;
        core->part[pixel] = core->queue[0] = pixel;
        double weight = 0;
        for (int32_t i = spread(piece, core, 1) - 1; i >= 0; i--)
            weight += rt_smooth_margin(piece, piece->cell_of[core->queue[i]]);
        rt_shortlist_offer(best, 2, (rt_ranked){-weight, pixel});
    }
    core->rival_share = best[0].cost < 0 ? best[1].cost / best[0].cost : 0;
    for (int32_t pixel = 0; neck > 0 && pixel < pixels; pixel++) {
        if (core->part[pixel] >= 0)
            core->queue[count++] = pixel;
        else if (core->is_in[pixel])
            core->part[pixel] = STRONG;
    }
    spread(piece, core, count);
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        core->is_in[pixel] = false;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        for (int i = 0; core->part[pixel] == best->index && i < RT_RING; i++)
            core->is_in[pixel] =
                core->is_in[piece->pixel_at[piece->cell_of[pixel] + piece->step[i]]] = true;
    count = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        count += core->is_in[pixel];
    return count;
}

void rt_keep_only(rt_piece *piece, const bool *is_in) {
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        if (!is_in[pixel] && piece->cell_of[pixel] != RT_NO_CELL)
            rt_put(piece, piece->cell_of[pixel], RT_EMPTY);
}

static int32_t coordinate(const rt_piece *piece, int32_t cell, int axis) {
    return axis ? cell % piece->side : cell / piece->side;
}

/* A slipped seam is weakest where it leaves the core, so the cut goes through such a place. */
static void cut(rt_piece *piece, double bar, rt_core *core) {
    int32_t pixels = piece->frames->pixels, count = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        if (core->is_in[pixel] && !is_surrounded(piece, core->is_in, pixel, RT_SIDES) &&
            rt_count_filled(piece, piece->cell_of[pixel], RT_SIDES) == RT_SIDES &&
            rt_smooth_margin(piece, piece->cell_of[pixel]) < bar / FIRST_BAR)
            core->queue[count++] = pixel;
    if (count == 0)
        return;
    int axis = rt_random_below(&piece->random, 2);
    int32_t through = core->queue[rt_random_below(&piece->random, count)];
    int32_t line = coordinate(piece, piece->cell_of[through], axis);
    double lean = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        if (core->is_in[pixel])
            lean += (coordinate(piece, piece->cell_of[pixel], axis) > line ? 1 : -1) *
                    rt_margin(piece, piece->cell_of[pixel]);
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        core->is_in[pixel] &=
            (lean > 0 ? 1 : -1) * (coordinate(piece, piece->cell_of[pixel], axis) - line) >= 3;
}

void rt_ruin(rt_piece *piece, double bar, rt_core *core) {
    int32_t pixels = piece->frames->pixels;
    if (rt_find_core(piece, bar, 2, core) == 0 && rt_find_core(piece, bar, 0, core) == 0)
        return;
    cut(piece, bar, core);
    for (int layer = 0; layer < PEELED; layer++) {
        for (int32_t pixel = 0; pixel < pixels; pixel++)
            core->part[pixel] = is_surrounded(piece, core->is_in, pixel, RT_SIDES);
        for (int32_t pixel = 0; pixel < pixels; pixel++)
            core->is_in[pixel] = core->part[pixel];
    }
    int32_t left = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        left += core->is_in[pixel];
    if (left < SEED_PIXELS / 2)
        rt_find_core(piece, bar, 0, core);
    rt_keep_only(piece, core->is_in);
}
