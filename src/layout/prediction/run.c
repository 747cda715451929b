#include "layout/prediction/run.h"

#include "layout/prediction/seed.h"
#include "layout/prediction/tuning.h"

#include <string.h>

retino_status rt_new_predicted_run(retino_context *context, rt_arena *arena,
                                   const rt_frames *frames, int32_t side, retino_shape shape,
                                   int64_t cells, rt_predicted_run *run) {
    int32_t pixels = frames->pixels;
    *run = (rt_predicted_run){.failures = RT_NEW(context, arena, float, pixels),
                              .is_marked = RT_NEW(context, arena, bool, pixels),
                              .cell_of = RT_NEW(context, arena, int32_t, pixels),
                              .is_in_core = RT_NEW(context, arena, bool, pixels)};
    RT_CHECK(rt_new_grower(context, arena, frames, side, &run->grower));
    RT_CHECK(rt_new_core(context, arena, pixels, &run->core));
    memset(run->cell_of, RT_NO_CELL, sizeof(int32_t) * (size_t)pixels);
    return rt_new_straightener(context, arena, &run->grower.piece, shape, cells,
                               &run->straightener);
}

static bool touches_gap(const rt_piece *piece, int32_t cell) {
    bool touches = false;
    for (int side = 0; side < RT_SIDES; side++)
        touches |= piece->pixel_at[cell + piece->step[side]] == RT_EMPTY;
    return touches;
}

static bool has_strong_neighbour(rt_piece *piece, int32_t cell, double bar) {
    for (int i = 0; i < RT_WINDOW; i++)
        if (piece->pixel_at[cell + piece->step[i]] >= 0 &&
            rt_smooth_margin(piece, cell + piece->step[i]) > bar)
            return true;
    return false;
}

/* Tries to regrow the piece at its rim and where its margins are under `weak`. A place gets rarer
 * trials the more it has had. */
static void mend(rt_predicted_run *run, double weak, double toll, bool keeps_all) {
    rt_piece *piece = &run->grower.piece;
    int32_t count = 0;
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++) {
        int32_t cell = piece->cell_of[pixel];
        run->is_marked[pixel] = false;
        if (cell != RT_NO_CELL && (touches_gap(piece, cell) || rt_margin(piece, cell) < weak) &&
            (!keeps_all || has_strong_neighbour(piece, cell, 2 * weak)) &&
            rt_random_between(&piece->random, 0, 1) <
                TRIAL_CHANCE / pow(1 + run->failures[pixel], 2))
            run->grower.order[count++] = (rt_ranked){rt_random_between(&piece->random, 0, 1), cell};
    }
    rt_rank(run->grower.order, count);
    for (int32_t i = 0; i < count && !rt_task_cancelled(piece->context, piece->worker); i++) {
        int32_t cell = run->grower.order[i].index;
        if (piece->pixel_at[cell] < 0 || run->is_marked[piece->pixel_at[cell]])
            continue;
        double radius = rt_random_between(&piece->random, 1, WIDEST_TRIAL);
        rt_try_regrowth(&run->grower, cell, radius, toll, keeps_all);
        for (int down = -3; down <= 3; down++)
            for (int across = -3; across <= 3; across++) {
                int32_t pixel = piece->pixel_at[cell + down * piece->side + across];
                if (pixel >= 0 && down * down + across * across <= radius * radius + 2) {
                    run->is_marked[pixel] = true;
                    run->failures[pixel] += FAILURE;
                }
            }
    }
}

static void grow_core(rt_predicted_run *run, double bar) {
    rt_piece *piece = &run->grower.piece;
    int32_t pixels = piece->frames->pixels;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        run->is_marked[pixel] = piece->cell_of[pixel] != RT_NO_CELL;
    rt_grow_piece(&run->grower, (int32_t)(GROWTH_RATE * (piece->size + SEED_PIXELS / 4.0)));
    rt_find_core(piece, bar, 0, &run->core);
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        run->is_marked[pixel] |= run->core.is_in[pixel];
    rt_keep_only(piece, run->is_marked);
}

/* Each sweep cuts the piece back to its core and grows it. The bar falls while it stalls. */
static void sweep_outward(rt_predicted_run *run) {
    rt_piece *piece = &run->grower.piece;
    int32_t pixels = piece->frames->pixels, record = 0;
    double bar = run->bar;
    memset(run->failures, 0, sizeof(float) * (size_t)pixels);
    for (int sweep = 0; sweep < MOST_SWEEPS && bar > LAST_BAR * run->bar &&
                        !rt_task_cancelled(piece->context, piece->worker);
         sweep++) {
        int32_t size = rt_find_core(piece, bar, 0, &run->core);
        if (size > 0)
            rt_keep_only(piece, run->core.is_in);
        if ((sweep + 1) % REVIEW_EVERY == 0)
            rt_undo_slips(piece, &run->straightener);
        if (size == pixels)
            break;
        /* A core that has lost a wrong part starts a new record. */
        record = size < 0.8 * record ? 0 : record;
        if (size < record + 0.5 * sqrt(size) + 1) {
            bar *= BAR_DECAY;
            for (int32_t pixel = 0; pixel < pixels; pixel++)
                run->failures[pixel] *= FORGIVEN;
        }
        record = RT_MAX(record, size);
        if ((sweep + 1) % REVIEW_EVERY == 0)
            rt_relearn(piece);
        grow_core(run, bar);
        mend(run, bar / 2, bar / 2, false);
    }
}

/* Sets the ring of cells around the window, where it is not the canvas's own wall. */
static void fence(rt_piece *piece, rt_box window, int32_t content) {
    for (int32_t row = window.top - 1; row <= window.top + window.rows; row++) {
        bool is_inner = row >= window.top && row < window.top + window.rows;
        for (int32_t col = window.left - 1; col <= window.left + window.cols;
             col += is_inner ? window.cols + 1 : 1)
            if (RT_MIN(row, col) >= RT_CANVAS_WALL &&
                RT_MAX(row, col) < piece->side - RT_CANVAS_WALL)
                rt_put(piece, row * piece->side + col, content);
    }
}

static void fill_frame(rt_predicted_run *run, rt_box window) {
    rt_piece *piece = &run->grower.piece;
    int32_t pixels = piece->frames->pixels;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        run->is_marked[pixel] = rt_box_holds(piece, window, piece->cell_of[pixel]);
    rt_keep_only(piece, run->is_marked);
    fence(piece, window, RT_WALL);
    rt_grow_piece(&run->grower, pixels);
    for (int round = 0; round < POLISHES; round++) {
        memset(run->failures, 0, sizeof(float) * (size_t)pixels);
        mend(run, run->bar / 4, -PLACING_BONUS, true);
    }
    fence(piece, window, RT_EMPTY);
}

/* Each run has learnt its own kriging, so layouts are compared under the prior. */
static double measure_quality(rt_piece *piece) {
    double sum = 0;
    rt_unlearn(piece);
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        if (piece->cell_of[pixel] != RT_NO_CELL)
            sum += pow(fmin(fmax(rt_margin(piece, piece->cell_of[pixel]), 0), 1), 2);
    return sum;
}

void rt_run_cycle(rt_predicted_run *run) {
    rt_piece *piece = &run->grower.piece;
    size_t pixels = (size_t)piece->frames->pixels;
    if (run->core_size > 0) {
        rt_load_piece(piece, run->cell_of);
        rt_relearn(piece);
        rt_ruin(piece, run->bar = run->next_bar, &run->core);
    } else if (run->cycles > 0) {
        run->bar = rt_plant_seed(&run->grower, run->straightener.cell_of);
    }
    sweep_outward(run);
    run->cycles++;
    if (piece->size < run->least_core)
        return;
    double bar = rt_choose_bar(&run->grower);
    rt_box outgrown;
    rt_undo_slips(piece, &run->straightener);
    rt_box window = rt_choose_window(piece, &run->straightener, &outgrown);
    fill_frame(run, window);
    int32_t core_size = rt_find_core(piece, bar / 2, 0, &run->core);
    double quality = measure_quality(piece);
    if (quality <= run->standing.quality)
        return;
    run->standing.quality = quality;
    run->window = window;
    run->outgrown = outgrown;
    run->next_bar = bar;
    run->rival_share = run->core.rival_share;
    run->core_size = core_size;
    memcpy(run->cell_of, piece->cell_of, sizeof(int32_t) * pixels);
    memcpy(run->is_in_core, run->core.is_in, pixels);
}
