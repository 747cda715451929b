#include "layout/board.h"

#include <math.h>
#include <string.h>

retino_status rt_board_init(retino_context *context, rt_arena *arena, const rt_geometry *geometry,
                            int32_t columns, rt_board *board) {
    int32_t sites = geometry->sites;
    *board = (rt_board){.geometry = geometry,
                        .columns = columns,
                        .site_of = RT_NEW(context, arena, int32_t, columns),
                        .column_at = RT_NEW(context, arena, int32_t, sites),
                        .lifted = RT_NEW(context, arena, int32_t, columns),
                        .lifted_from = RT_NEW(context, arena, int32_t, columns),
                        .opening_of = RT_NEW(context, arena, int32_t, sites),
                        .openings = RT_NEW(context, arena, rt_opening, (int64_t)sites + 1),
                        .vacancies = RT_NEW(context, arena, int32_t, sites),
                        .column_stamp = RT_NEW(context, arena, uint64_t, columns),
                        .site_stamp = RT_NEW(context, arena, uint64_t, sites),
                        .queue = RT_NEW(context, arena, int32_t, sites)};
    RT_CHECK(arena->status);
    memset(board->site_of, RT_NO_SITE, (size_t)columns * sizeof(int32_t));
    memset(board->column_at, RT_NO_COLUMN, (size_t)sites * sizeof(int32_t));
    for (int squared = 0; squared <= RT_KERNEL_REACH; squared++)
        board->kernel[squared] = squared <= 1 ? 1 : 0.5F - 0.125F * logf((float)squared);
    return RETINO_OK;
}

static void take_off(rt_board *board, int32_t column) {
    board->column_at[board->site_of[column]] = RT_NO_COLUMN;
    board->site_of[column] = RT_NO_SITE;
}

static void note_lifted(rt_board *board, int32_t column) {
    board->lifted[board->lifted_count] = column;
    board->lifted_from[board->lifted_count++] = board->site_of[column];
}

void rt_board_load(rt_board *board, const rt_graph *bonds, const int32_t *site_of) {
    for (int32_t column = 0; column < board->columns; column++)
        if (board->site_of[column] != RT_NO_SITE)
            take_off(board, column);
    board->bonds = bonds;
    board->score = 0;
    board->lifted_count = 0;
    for (int32_t column = 0; column < board->columns; column++) {
        if (site_of && site_of[column] != RT_NO_SITE)
            rt_board_put(board, column, site_of[column]);
        else
            note_lifted(board, column);
    }
    board->work = 0;
}

float rt_board_fit(const rt_board *board, int32_t column) {
    float beside = 0, all = 1e-9F;
    RT_EACH_LINK (bond, board->bonds, column) {
        int32_t other = board->site_of[bond->to];
        all += bond->weight;
        if (other != RT_NO_SITE && rt_board_reach(board, board->site_of[column], other) == 1)
            beside += bond->weight;
    }
    return beside / all;
}

void rt_board_put(rt_board *board, int32_t column, int32_t site) {
    board->score += rt_board_worth(board, column, site);
    board->site_of[column] = site;
    board->column_at[site] = column;
    board->work++;
}

void rt_board_lift(rt_board *board, int32_t column) {
    board->score -= rt_board_worth(board, column, board->site_of[column]);
    note_lifted(board, column);
    take_off(board, column);
}

void rt_board_keep(rt_board *board) {
    board->lifted_count = 0;
}

void rt_board_undo(rt_board *board, double score_before) {
    for (int32_t i = 0; i < board->lifted_count; i++)
        take_off(board, board->lifted[i]);
    for (int32_t i = 0; i < board->lifted_count; i++) {
        board->site_of[board->lifted[i]] = board->lifted_from[i];
        board->column_at[board->lifted_from[i]] = board->lifted[i];
    }
    board->score = score_before;
    board->lifted_count = 0;
}
