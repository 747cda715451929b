/* A board holds columns on the sites of a geometry, and their score: the sum over bonds of
 * weight x K(distance), with K(1) = 1 and otherwise 0.5 - 0.25 ln(distance). */
#ifndef RT_LAYOUT_BOARD_H
#define RT_LAYOUT_BOARD_H

#include "core/random.h"
#include "layout/geometry.h"
#include "numeric/graph.h"

#define RT_NO_COLUMN (-1)
#define RT_KERNEL_REACH 4096 /* the squared distance from which K stays level */

typedef struct rt_opening {
    float priority;
    int32_t site, column;
} rt_opening;

typedef struct rt_board {
    const rt_geometry *geometry;
    const rt_graph *bonds;
    int32_t columns;
    int32_t *site_of, *column_at;
    double score;
    float kernel[RT_KERNEL_REACH + 1];
    rt_random random;
    int64_t work; /* placements so far */

    /* Columns lifted since the last rt_board_keep(), and where each stood. */
    int32_t lifted_count, *lifted, *lifted_from;

    /* Growth's scratch: a heap of empty sites, each with its place in the heap, and a list of the
     * empty sites that it has come upon. */
    int32_t opening_count, *opening_of;
    rt_opening *openings;
    int32_t vacancy_count, *vacancies;

    /* Equal to `stamp` for what the current pass has visited. */
    uint64_t stamp, *column_stamp, *site_stamp;
    int32_t *queue;
} rt_board;

retino_status rt_board_init(retino_context *context, rt_arena *arena, const rt_geometry *geometry,
                            int32_t columns, rt_board *board);

/* Columns with RT_NO_SITE, or all when `site_of` is NULL, count as lifted. */
void rt_board_load(rt_board *board, const rt_graph *bonds, const int32_t *site_of);

static inline int32_t rt_board_reach(const rt_board *board, int32_t a, int32_t b) {
    float squared = rt_squared_distance(board->geometry, a, b) + 0.5F;
    return (int32_t)RT_MIN(squared, (float)RT_KERNEL_REACH);
}

/* What a column's bonds to the placed columns are worth from `site`. */
static inline float rt_board_worth(const rt_board *board, int32_t column, int32_t site) {
    float worth = 0;
    RT_EACH_LINK (bond, board->bonds, column) {
        int32_t other = board->site_of[bond->to];
        if (other != RT_NO_SITE)
            worth += bond->weight * board->kernel[rt_board_reach(board, site, other)];
    }
    return worth;
}

/* The share of a placed column's bond weight that goes to its side neighbours. */
float rt_board_fit(const rt_board *board, int32_t column);

void rt_board_put(rt_board *board, int32_t column, int32_t site);
void rt_board_lift(rt_board *board, int32_t column);

/* These end a move, once every lifted column is back on the board. */
void rt_board_keep(rt_board *board);
void rt_board_undo(rt_board *board, double score_before);

#endif
