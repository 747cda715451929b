#include "layout/repair.h"

#include "layout/growth.h"

#include <math.h>

#define SMALLEST_CUT 2.0
#define LARGEST_CUT 10.0
#define LOOSE_FIT 0.6 /* the highest bar under which a partner of the cut comes out too */

typedef struct box {
    float low[RETINO_MAX_AXES], high[RETINO_MAX_AXES];
} box;

static bool holds(const box *bounds, const rt_geometry *geometry, int32_t site) {
    const float *place = rt_place(geometry, site);
    for (int axis = 0; axis < geometry->axes; axis++)
        if (place[axis] < bounds->low[axis] || place[axis] >= bounds->high[axis])
            return false;
    return true;
}

/* On a large board faults are rarer, so more columns are looked at. */
static int32_t ill_fitting_site(rt_board *board) {
    int32_t worst = 0, trials = RT_MIN(3 + board->columns / 1000, 32);
    float least = INFINITY;
    for (int trial = 0; trial < trials; trial++) {
        int32_t column = rt_random_below(&board->random, board->columns);
        float fit = rt_board_fit(board, column);
        worst = fit < least ? column : worst;
        least = RT_MIN(least, fit);
    }
    return board->site_of[worst];
}

/* Both cuts list their columns in the board's `lifted`, and return the count. */
static int32_t choose_box(rt_board *board, int32_t centre) {
    const rt_geometry *geometry = board->geometry;
    box bounds = {{0}, {0}};
    for (int axis = 0; axis < geometry->axes; axis++) {
        double side =
            floor(exp(rt_random_between(&board->random, log(SMALLEST_CUT), log(LARGEST_CUT))));
        bounds.low[axis] = rt_place(geometry, centre)[axis] -
                           (float)rt_random_between(&board->random, 0, side - 0.01);
        bounds.high[axis] = bounds.low[axis] + (float)side;
    }
    uint64_t stamp = board->site_stamp[centre] = ++board->stamp;
    int32_t sites = 0, count = 0;
    board->queue[sites++] = centre;
    for (int32_t head = 0; head < sites; head++) {
        if (board->column_at[board->queue[head]] != RT_NO_COLUMN)
            board->lifted[count++] = board->column_at[board->queue[head]];
        for (int side = 0; side < geometry->sides; side++) {
            int32_t site = rt_neighbours(geometry, board->queue[head])[side];
            if (site != RT_NO_SITE && board->site_stamp[site] != stamp &&
                holds(&bounds, geometry, site)) {
                board->site_stamp[site] = stamp;
                board->queue[sites++] = site;
            }
        }
    }
    return count;
}

/* All that lies to one side of the centre, along some of the axes. */
static int32_t choose_flank(rt_board *board, int32_t centre) {
    const rt_geometry *geometry = board->geometry;
    int cut_axes = 1 + rt_random_below(&board->random, (1 << geometry->axes) - 1);
    box bounds = {{0}, {0}};
    for (int axis = 0; axis < geometry->axes; axis++) {
        int kept_side = cut_axes >> axis & 1 ? rt_random_below(&board->random, 2) : -1;
        bounds.low[axis] = kept_side == 0 ? rt_place(geometry, centre)[axis] - 0.25F : -INFINITY;
        bounds.high[axis] = kept_side == 1 ? rt_place(geometry, centre)[axis] + 0.25F : INFINITY;
    }
    int32_t count = 0;
    for (int32_t column = 0; column < board->columns; column++)
        if (holds(&bounds, geometry, board->site_of[column]))
            board->lifted[count++] = column;
    return count;
}

/* A column that belongs in the cut may have strayed anywhere. */
static int32_t add_loose_partners(rt_board *board, int32_t count) {
    uint64_t stamp = ++board->stamp;
    float bar = (float)rt_random_between(&board->random, 0, LOOSE_FIT);
    for (int32_t i = 0; i < count; i++)
        board->column_stamp[board->lifted[i]] = stamp;
    int32_t total = count;
    for (int32_t i = 0; i < count; i++) {
        RT_EACH_LINK (bond, board->bonds, board->lifted[i]) {
            if (board->column_stamp[bond->to] != stamp && rt_board_fit(board, bond->to) < bar)
                board->lifted[total++] = bond->to;
            board->column_stamp[bond->to] = stamp;
        }
    }
    return total;
}

void rt_repair(retino_context *context, int worker, rt_board *board, double passes, double heat) {
    if (board->lifted_count > 0)
        rt_grow(board);
    rt_board_keep(board);
    board->work = 0;
    double budget = passes * board->columns;
    /* Flanks undo folds and slips, and boxes local faults. Each kind gets half the work. */
    int64_t flank_work = board->columns / 2;
    while ((double)board->work < budget && !rt_task_cancelled(context, worker)) {
        double score_before = board->score;
        double temperature = heat * (1 - (double)board->work / budget);
        bool is_flank = 2 * flank_work < board->work;
        int32_t centre = ill_fitting_site(board);
        int32_t count = is_flank ? choose_flank(board, centre) : choose_box(board, centre);
        count = add_loose_partners(board, count);
        for (int32_t i = 0; i < count; i++)
            rt_board_lift(board, board->lifted[i]);
        flank_work += is_flank ? count : 0;
        rt_grow(board);
        if (board->score - score_before >=
            temperature * log(rt_random_between(&board->random, 1e-12, 1)))
            rt_board_keep(board);
        else
            rt_board_undo(board, score_before);
    }
}
