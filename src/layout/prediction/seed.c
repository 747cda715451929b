#include "layout/prediction/seed.h"

#include "layout/prediction/lookahead.h"
#include "layout/prediction/tuning.h"

#include <string.h>

/* Puts the margins in the grower's order, the best first, and returns their count. */
static int32_t rank_margins(rt_grower *grower) {
    rt_piece *piece = &grower->piece;
    int32_t count = 0;
    for (int32_t pixel = 0; count < piece->size; pixel++)
        if (piece->cell_of[pixel] != RT_NO_CELL)
            grower->order[count++] = (rt_ranked){-rt_margin(piece, piece->cell_of[pixel]), pixel};
    rt_rank(grower->order, count);
    return count;
}

double rt_choose_bar(rt_grower *grower) {
    int32_t count = rank_margins(grower);
    return count > 0 ? FIRST_BAR * -grower->order[count / 2].cost : 0;
}

static double sum_margins(rt_grower *grower) {
    double sum = 0;
    for (int32_t i = rank_margins(grower) - 1; i >= 0; i--)
        sum -= grower->order[i].cost;
    return sum;
}

/* Fills 4 x 4 cells in a spiral around a pixel. */
static void plant_block(rt_piece *piece, int32_t pixel) {
    static const int8_t spiral[RT_LONGEST_PATH][2] = {{0, 1},   {1, 1},  {1, 0},  {1, -1}, {0, -1},
                                                      {-1, -1}, {-1, 0}, {-1, 1}, {-1, 2}, {0, 2},
                                                      {1, 2},   {2, 2},  {2, 1},  {2, 0},  {2, -1}};
    int32_t cells[RT_LONGEST_PATH];
    rt_path paths[RT_WIDEST_BEAM];
    int length = RT_LONGEST_PATH;
    for (int i = 0; i < length; i++)
        cells[i] = rt_centre_cell(piece) + spiral[i][0] * piece->side + spiral[i][1];
    rt_clear_piece(piece);
    rt_put(piece, rt_centre_cell(piece), pixel);
    rt_search_paths(piece, cells, &length, RT_WIDEST_BEAM, RT_WIDEST_BEAM, paths);
    for (int i = 0; i < length; i++)
        rt_put(piece, cells[i], paths->pixel[i]);
}

double rt_plant_seed(rt_grower *grower, int32_t *cell_of) {
    rt_piece *piece = &grower->piece;
    int32_t pixels = piece->frames->pixels;
    rt_ranked blocks[SEEDS_GROWN];
    double best = -INFINITY;
    rt_shortlist_clear(blocks, SEEDS_GROWN);
    for (int i = 0; i < SEED_BLOCKS; i++) {
        int32_t pixel = rt_random_below(&piece->random, pixels);
        plant_block(piece, pixel);
        rt_shortlist_offer(blocks, SEEDS_GROWN, (rt_ranked){-sum_margins(grower), pixel});
    }
    for (int i = 0; i < SEEDS_GROWN; i++) {
        plant_block(piece, blocks[i].index);
        rt_grow_piece(grower, SEED_PIXELS);
        double sum = sum_margins(grower);
        if (sum > best)
            memcpy(cell_of, piece->cell_of, sizeof(int32_t) * (size_t)pixels);
        best = fmax(best, sum);
    }
    rt_load_piece(piece, cell_of);
    return rt_choose_bar(grower);
}
