#include "layout/prediction/lookahead.h"

#include "layout/prediction/tuning.h"

#include <string.h>

enum {
    CHILDREN = 6,
    RESERVED = INT32_MAX /* a pixel for cells that only count as filled */
};

int rt_rank_candidates(rt_piece *piece, int32_t cell, rt_ranked *best, int wanted) {
    const rt_frames *frames = piece->frames;
    int found = 0, lists = 0;
    rt_shortlist_clear(best, wanted);
    rt_forget_seen(piece);
    for (int i = 0; i < RT_RING; i++) {
        int32_t beside = piece->pixel_at[cell + piece->step[i]];
        if (beside < 0 || (i >= RT_SIDES && lists >= 3 && found >= ENOUGH_CANDIDATES))
            continue;
        lists++;
        const int32_t *list = rt_alike_of(frames, beside);
        for (int rank = 0;
             rank < frames->listed && (rank < CANDIDATE_DEPTH || found < FEW_CANDIDATES); rank++) {
            if (piece->cell_of[list[rank]] != RT_NO_CELL || !rt_is_new(piece, list[rank]))
                continue;
            if (found++ == 0)
                rt_expect(piece, cell);
            rt_shortlist_offer(best, wanted,
                               (rt_ranked){rt_cost_of(piece, list[rank]), list[rank]});
        }
    }
    return RT_MIN(found, wanted);
}

/* Only for a moment, so no margin is forgotten. */
static void lay_path(rt_piece *piece, const int32_t *cells, const rt_path *path, int length,
                     bool is_laid) {
    for (int i = 0; i < length; i++) {
        piece->pixel_at[cells[i]] = is_laid ? path->pixel[i] : RT_EMPTY;
        piece->cell_of[path->pixel[i]] = is_laid ? cells[i] : RT_NO_CELL;
    }
}

static int extend_paths(rt_piece *piece, const int32_t *cells, int length, int width, int alike,
                        rt_path *paths, int count) {
    rt_path parents[RT_WIDEST_BEAM];
    rt_ranked children[RT_WIDEST_BEAM][CHILDREN];
    int born[RT_WIDEST_BEAM], taken[RT_WIDEST_BEAM] = {0}, kept = 0;
    memcpy(parents, paths, sizeof *paths * (size_t)count);
    for (int i = 0; i < count; i++) {
        lay_path(piece, cells, &parents[i], length, true);
        born[i] = rt_rank_candidates(piece, cells[length], children[i], CHILDREN);
        lay_path(piece, cells, &parents[i], length, false);
    }
    while (kept < width) {
        rt_ranked next = {INFINITY, INT32_MAX};
        for (int i = 0; i < count; i++)
            if (taken[i] < born[i])
                rt_shortlist_offer(&next, 1,
                                   (rt_ranked){parents[i].cost + children[i][taken[i]].cost, i});
        if (next.index == INT32_MAX)
            break;
        rt_path path = parents[next.index];
        path.pixel[length] = children[next.index][taken[next.index]++].index;
        path.cost = (float)next.cost;
        int same = 0;
        for (int i = 0; i < kept; i++)
            same += paths[i].pixel[0] == path.pixel[0];
        if (same < alike)
            paths[kept++] = path;
    }
    return kept;
}

int rt_search_paths(rt_piece *piece, const int32_t *cells, int *length, int width, int alike,
                    rt_path *paths) {
    int count = 1, filled = 0;
    paths[0] = (rt_path){0};
    for (; filled < *length; filled++) {
        int kept = extend_paths(piece, cells, filled, width, alike, paths, count);
        if (kept == 0)
            break;
        count = kept;
    }
    *length = filled;
    return filled > 0 ? count : 0;
}

/* Side neighbours count 4, diagonal ones 2, and those two away in line 1. */
static double support(const rt_piece *piece, int32_t cell) {
    int sum = 0;
    for (int i = 0; i < RT_CONTEXT; i++)
        sum += piece->pixel_at[cell + piece->step[i]] >= 0 ? 4 >> i / RT_SIDES : 0;
    return sum;
}

int rt_choose_strip(rt_piece *piece, int32_t cell, int wanted, int32_t *cells) {
    int count = 0, down[RT_LONGEST_PATH] = {0}, across[RT_LONGEST_PATH] = {0};
    for (rt_ranked next = {0, cell}; next.index != INT32_MAX;) {
        piece->pixel_at[cells[count++] = next.index] = RESERVED;
        rt_shortlist_clear(&next, 1);
        for (int i = 0; count < wanted && i < count * RT_SIDES; i++) {
            int from = i / RT_SIDES, side = i % RT_SIDES;
            int y = down[from] + rt_window_steps[side][0],
                x = across[from] + rt_window_steps[side][1];
            int32_t other = cells[from] + piece->step[side];
            if (piece->pixel_at[other] != RT_EMPTY)
                continue;
            rt_ranked own = {0.7 * (y * y + x * x) - support(piece, other), other};
            if (rt_ranks_before(own, next)) {
                next = own;
                down[count] = y;
                across[count] = x;
            }
        }
    }
    for (int i = 0; i < count; i++)
        piece->pixel_at[cells[i]] = RT_EMPTY;
    return count;
}
