/* Which free pixels suit an empty cell, by itself or together with the cells that follow it. */
#ifndef RT_LAYOUT_PREDICTION_LOOKAHEAD_H
#define RT_LAYOUT_PREDICTION_LOOKAHEAD_H

#include "layout/prediction/piece.h"

#define RT_LONGEST_PATH 15
#define RT_WIDEST_BEAM 30

/* The pixels for some cells in turn. */
typedef struct rt_path {
    float cost;
    int32_t pixel[RT_LONGEST_PATH];
} rt_path;

/* Ranks the `wanted` cheapest among the free pixels that the cell's neighbours list. Returns how
 * many there are, and if any, leaves the cell predicted. */
int rt_rank_candidates(rt_piece *piece, int32_t cell, rt_ranked *best, int wanted);

/* A beam search over empty cells, as far as there are pixels for them. The cheapest paths come
 * first, and at most `alike` of them begin with the same pixel. Returns their count. */
int rt_search_paths(rt_piece *piece, const int32_t *cells, int *length, int width, int alike,
                    rt_path *paths);

/* Lists an empty cell and the best-supported ones that follow on from it, which along a wall form a
 * strip. Returns their count. */
int rt_choose_strip(rt_piece *piece, int32_t cell, int wanted, int32_t *cells);

#endif
