#include "layout/lattice_search/holes.h"

#include "layout/columns/column_space.h"
#include "layout/lattice_search/tuning.h"

/* 1 - r^2, between the logarithms of the distance on the lattice and of that by correlation. */
static double misfit(const rt_lattice_assignment *state, const rt_partners *partners,
                     int32_t column, int32_t site) {
    int count = RT_MIN(PARTNERS_HEARD, partners->length);
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < count; i++) {
        rt_ranked partner = rt_partners_of(partners, column)[i];
        double distance = log(rt_reach(state, site, state->placed.site_of[partner.index]));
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

static bool is_enclosed(const rt_lattice_assignment *state, int32_t site) {
    int empty = 0;
    for (int side = 0; side < state->geometry->sides; side++) {
        int32_t other = rt_neighbour(state->geometry, site, side);
        empty += other != RT_NO_SITE && state->placed.column_at[other] == RT_NO_COLUMN;
    }
    return empty == 0;
}

void rt_reopen_holes(rt_lattice_assignment *state, const rt_partners *partners) {
    const rt_geometry *geometry = state->geometry;
    for (int32_t step = 0; step < HOLE_SWEEPS * state->placed.columns; step++) {
        int32_t column = step % state->placed.columns, site = state->placed.site_of[column];
        for (int i = 0; i < geometry->ring; i++) {
            int32_t hole = rt_neighbour(geometry, site, i);
            if (hole != RT_NO_SITE && state->placed.column_at[hole] == RT_NO_COLUMN &&
                is_enclosed(state, hole) &&
                misfit(state, partners, column, hole) <
                    CLEARLY * misfit(state, partners, column, site)) {
                rt_lift_column(state, column);
                rt_put_column(state, column, hole);
                rt_keep_move(state);
                break;
            }
        }
    }
}
