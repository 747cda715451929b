#include "layout/verdict.h"

#include "layout/alignment.h"

#define GRID_FIT 0.55
#define GRID_MESH 0.7
#define LEAST_GRID_COLUMNS 9
#define LOOSE 0.85 /* the confidence left to a column that its bonds do not pin down */

enum {
    WITNESSES = 5
};

static void list_nodes(const rt_run *run, rt_node *nodes) {
    for (int32_t column = 0; column < run->frame.columns; column++)
        nodes[column] = rt_node_of(&run->frame.geometry->form, run->frame.site_of[column]);
}

/* Fills in each column's share of the votes. A run that failed as a whole has next to no vote. */
static retino_status hear_witnesses(retino_context *context, rt_arena *arena, const rt_run *runs,
                                    int count, double *votes, double *agreement) {
    int32_t columns = runs[0].frame.columns;
    rt_node *nodes = RT_NEW(context, arena, rt_node, columns),
            *others = RT_NEW(context, arena, rt_node, columns);
    bool *coincides = RT_NEW(context, arena, bool, columns);
    RT_CHECK(arena->status);
    list_nodes(&runs[0], nodes);
    double total = 0;
    *agreement = 0;
    for (int i = 1; i <= RT_MIN(count - 1, WITNESSES); i++) {
        int32_t most;
        list_nodes(&runs[i], others);
        RT_CHECK(rt_align_nodes(context, &runs[0].frame.geometry->form, nodes, others, columns,
                                &most, coincides));
        double share = (double)most / columns, weight = pow(share, 8);
        *agreement = fmax(*agreement, share);
        total += weight;
        for (int32_t column = 0; column < columns; column++)
            votes[column] += weight * coincides[column];
    }
    for (int32_t column = 0; column < columns; column++)
        votes[column] /= total;
    return RETINO_OK;
}

static double share_beside(const rt_board *board, const rt_graph *bonds) {
    double beside = 0, all = 1e-9;
    for (int32_t column = 0; column < board->columns; column++) {
        RT_EACH_LINK (bond, bonds, column) {
            int32_t reach = rt_board_reach(board, board->site_of[column], board->site_of[bond->to]);
            all += rt_bond_strength(bond->weight);
            beside += reach == 1 ? rt_bond_strength(bond->weight) : 0;
        }
    }
    return beside / all;
}

typedef struct surroundings {
    int filled, bonded; /* side cells */
    double least_vote;
} surroundings;

static surroundings look_around(const rt_board *board, const rt_graph *bonds, const double *votes,
                                int32_t column) {
    const int32_t *sites = rt_neighbours(board->geometry, board->site_of[column]);
    surroundings seen = {0, 0, 1};
    for (int side = 0; side < board->geometry->sides; side++) {
        int32_t other = sites[side] == RT_NO_SITE ? RT_NO_COLUMN : board->column_at[sites[side]];
        if (other == RT_NO_COLUMN)
            continue;
        seen.filled++;
        seen.bonded += rt_graph_weight(bonds, column, other) > 0;
        seen.least_vote = fmin(seen.least_vote, votes[other]);
    }
    return seen;
}

/* The side-by-side pairs that correlate beyond chance, as a share of those in a full frame. The
 * chance pairs of heavy-tailed noise fit a lattice well, but they never close into a mesh. */
static double share_meshed(const rt_board *board, const rt_correlations *correlations) {
    double chance = rt_chance_level(correlations), sides = 0, meshed = 0;
    for (int32_t column = 0; column < board->columns; column++) {
        const int32_t *sites = rt_neighbours(board->geometry, board->site_of[column]);
        for (int side = 0; side < board->geometry->sides; side++) {
            if (sites[side] == RT_NO_SITE)
                continue;
            int32_t other = board->column_at[sites[side]];
            sides++;
            meshed +=
                other != RT_NO_COLUMN && fabs(rt_correlation(correlations, column, other)) > chance;
        }
    }
    return sides > 0 ? meshed / sides : 0;
}

retino_status rt_judge_runs(retino_context *context, const rt_correlations *correlations,
                            const rt_run *runs, int count, const rt_graph *bonds,
                            rt_search_result *result) {
    retino_status status;
    rt_arena arena = {0};
    const rt_board *board = &runs[0].frame;
    int32_t columns = board->columns;
    double *votes = RT_NEW(context, &arena, double, columns);
    RT_TRY(hear_witnesses(context, &arena, runs, count, votes, &result->agreement));

    result->fit = share_beside(board, bonds);

    /* Runs can share a mistake, but seldom where every side is bonded, no neighbour is in doubt,
     * and they agree on most of the rest. */
    for (int32_t column = 0; column < columns; column++) {
        surroundings seen = look_around(board, bonds, votes, column);
        bool is_pinned = seen.bonded == seen.filled && seen.bonded >= board->geometry->axes &&
                         seen.least_vote > 0.5 && result->agreement >= LOOSE;
        result->confidence[column] = votes[column] * (is_pinned ? 1 : LOOSE);
    }
    /* Any few columns fit a lattice fairly well, so a small table must fit it better. */
    result->is_grid = result->agreement >= RT_GRID_AGREEMENT &&
                      share_meshed(board, correlations) >= GRID_MESH &&
                      result->fit >= GRID_FIT + 1 / sqrt(columns) && columns >= LEAST_GRID_COLUMNS;
    for (int32_t column = 0; !result->is_grid && column < columns; column++)
        result->confidence[column] *= fmin(result->agreement, RT_GRID_AGREEMENT);
cleanup:
    rt_arena_free(&arena);
    return status;
}
