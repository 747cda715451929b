#include "layout/holes.h"

#include "layout/column_space.h"

#define SWEEPS 3
#define PARTNERS_HEARD 10
#define CLEARLY 0.7 /* of the misfit that may remain */

/* 1 - r^2, between the logarithms of the distance on the board and of that by correlation. */
static double misfit(const rt_board *board, const rt_partners *partners, int32_t column,
                     int32_t site) {
    int count = RT_MIN(PARTNERS_HEARD, partners->length);
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < count; i++) {
        rt_ranked partner = rt_partners_of(partners, column)[i];
        double distance = log(rt_board_reach(board, site, board->site_of[partner.index]));
        double unlikeness = log(rt_correlation_distance(partner.cost) + 1e-6);
        x += distance;
        y += unlikeness;
        xx += distance * distance;
        yy += unlikeness * unlikeness;
        xy += distance * unlikeness;
    }
    double covariance = count * xy - x * y, spreads = (count * xx - x * x) * (count * yy - y * y);
    return covariance > 0 && spreads > 1e-12 ? 1 - covariance * covariance / spreads : 1;
}

static bool is_enclosed(const rt_board *board, int32_t site) {
    int empty = 0;
    for (int side = 0; side < board->geometry->sides; side++) {
        int32_t other = rt_neighbours(board->geometry, site)[side];
        empty += other != RT_NO_SITE && board->column_at[other] == RT_NO_COLUMN;
    }
    return empty == 0;
}

void rt_reopen_holes(rt_board *board, const rt_partners *partners) {
    const rt_geometry *geometry = board->geometry;
    for (int32_t step = 0; step < SWEEPS * board->columns; step++) {
        int32_t column = step % board->columns, site = board->site_of[column];
        for (int i = 0; i < geometry->ring; i++) {
            int32_t hole = rt_neighbours(geometry, site)[i];
            if (hole != RT_NO_SITE && board->column_at[hole] == RT_NO_COLUMN &&
                is_enclosed(board, hole) &&
                misfit(board, partners, column, hole) <
                    CLEARLY * misfit(board, partners, column, site)) {
                rt_board_lift(board, column);
                rt_board_put(board, column, hole);
                rt_board_keep(board);
                break;
            }
        }
    }
}
