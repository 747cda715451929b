#include "layout/prediction/piece.h"

#include "layout/prediction/tuning.h"

#include <string.h>

retino_status rt_new_piece(retino_context *context, rt_arena *arena, const rt_frames *frames,
                           int32_t side, rt_piece *piece) {
    *piece = (rt_piece){.frames = frames,
                        .context = context,
                        .kriging = RT_NEW(context, arena, rt_kriging, 1),
                        .side = side,
                        .cell_of = RT_NEW(context, arena, int32_t, frames->pixels),
                        .pixel_at = RT_NEW_2D(context, arena, int32_t, side, side),
                        .merit = RT_NEW_2D(context, arena, float, side, side),
                        .samples =
                            rt_allocate(context, arena, LEARNING_SAMPLES, RT_WINDOW, sizeof(float)),
                        .slip_gains = rt_allocate(context, arena, side, side, sizeof(float[2][2])),
                        .scratch = RT_NEW_2D(context, arena, float, 6, frames->length),
                        .mean = RT_NEW(context, arena, float, frames->length),
                        .precision = RT_NEW(context, arena, float, frames->length),
                        .seen = RT_NEW(context, arena, uint32_t, frames->pixels)};
    RT_CHECK(arena->status);
    for (int i = 0; i < RT_WINDOW; i++)
        piece->step[i] = rt_window_steps[i][0] * side + rt_window_steps[i][1];
    for (int32_t row = 0; row < side; row++)
        for (int32_t col = 0; col < side; col++)
            piece->pixel_at[row * side + col] =
                RT_MIN(row, col) < RT_CANVAS_WALL || RT_MAX(row, col) >= side - RT_CANVAS_WALL
                    ? RT_WALL
                    : RT_EMPTY;
    memset(piece->cell_of, RT_NO_CELL, sizeof(int32_t) * (size_t)frames->pixels);
    rt_reset_kriging(piece->kriging);
    return RETINO_OK;
}

void rt_put(rt_piece *piece, int32_t cell, int32_t pixel) {
    int32_t before = piece->pixel_at[cell];
    if (before >= 0)
        piece->cell_of[before] = RT_NO_CELL;
    if (pixel >= 0)
        piece->cell_of[pixel] = cell;
    piece->size += (pixel >= 0) - (before >= 0);
    piece->pixel_at[cell] = pixel;
    for (int i = 0; i <= RT_WINDOW; i++) {
        int32_t near = i < RT_WINDOW ? cell + piece->step[i] : cell;
        piece->merit[near] = piece->slip_gains[near][0][0] = piece->slip_gains[near][1][0] = NAN;
    }
}

void rt_clear_piece(rt_piece *piece) {
    for (int32_t pixel = 0; piece->size > 0; pixel++)
        if (piece->cell_of[pixel] != RT_NO_CELL)
            rt_put(piece, piece->cell_of[pixel], RT_EMPTY);
}

void rt_load_piece(rt_piece *piece, const int32_t *cell_of) {
    rt_clear_piece(piece);
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        if (cell_of[pixel] != RT_NO_CELL && piece->pixel_at[cell_of[pixel]] == RT_EMPTY)
            rt_put(piece, cell_of[pixel], pixel);
}

rt_box rt_box_of(const rt_piece *piece) {
    int32_t top = piece->side, left = piece->side, bottom = -1, right = -1;
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++) {
        int32_t row = piece->cell_of[pixel] / piece->side,
                col = piece->cell_of[pixel] % piece->side;
        if (piece->cell_of[pixel] == RT_NO_CELL)
            continue;
        top = RT_MIN(top, row);
        bottom = RT_MAX(bottom, row);
        left = RT_MIN(left, col);
        right = RT_MAX(right, col);
    }
    return bottom < 0 ? (rt_box){0} : (rt_box){top, left, bottom + 1 - top, right + 1 - left};
}

void rt_expect(rt_piece *piece, int32_t cell) {
    const rt_frames *frames = piece->frames;
    const float *context[RT_CONTEXT] = {0};
    uint32_t cells = 0;
    int count = 0;
    for (int i = 0; i < RT_WINDOW && count < RT_CONTEXT; i++) {
        int32_t pixel = piece->pixel_at[cell + piece->step[i]];
        if (pixel >= 0) {
            cells |= 1U << i;
            context[count++] = rt_values_of(frames, pixel);
        }
    }
    while (count < RT_CONTEXT)
        context[count++] = context[0];
    float log_scales = frames->kernels->predict(context, rt_predictor_for(piece->kriging, cells),
                                                frames->count, piece->mean, piece->precision);
    piece->cost_of_scale = SCALE_WEIGHT * log_scales;
}

/* The baseline stands for what the pixel would cost at its true place. */
float rt_cost_of(const rt_piece *piece, int32_t pixel) {
    const rt_frames *frames = piece->frames;
    float surprise = frames->kernels->surprise(rt_values_of(frames, pixel), piece->mean,
                                               piece->precision, frames->length);
    return (surprise + piece->cost_of_scale) / (float)frames->count -
           SCALE_WEIGHT * frames->baseline[pixel];
}

static float measure_margin(rt_piece *piece, int32_t cell) {
    if (rt_count_filled(piece, cell, RT_SIDES) == 0)
        return LEAST_MARGIN;
    rt_expect(piece, cell);
    rt_forget_seen(piece);
    (void)rt_is_new(piece, piece->pixel_at[cell]);
    for (int i = 0; i < RT_CONTEXT; i++)
        if (piece->pixel_at[cell + piece->step[i]] >= 0)
            (void)rt_is_new(piece, piece->pixel_at[cell + piece->step[i]]);
    float rival = INFINITY;
    for (int side = 0; side < RT_SIDES; side++) {
        int32_t beside = piece->pixel_at[cell + piece->step[side]];
        for (int i = 0, tried = 0;
             beside >= 0 && i < piece->frames->listed && tried < RIVALS_PER_SIDE; i++) {
            int32_t other = rt_alike_of(piece->frames, beside)[i];
            if (rt_is_new(piece, other)) {
                rival = fminf(rival, rt_cost_of(piece, other));
                tried++;
            }
        }
    }
    return fminf(fmaxf(rival - rt_cost_of(piece, piece->pixel_at[cell]), LEAST_MARGIN),
                 MOST_MARGIN);
}

float rt_margin(rt_piece *piece, int32_t cell) {
    if (isnan(piece->merit[cell]))
        piece->merit[cell] = measure_margin(piece, cell);
    return piece->merit[cell];
}

void rt_unlearn(rt_piece *piece) {
    rt_reset_kriging(piece->kriging);
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        if (piece->cell_of[pixel] != RT_NO_CELL)
            piece->merit[piece->cell_of[pixel]] = NAN;
}

static bool has_full_window(const rt_piece *piece, int32_t pixel) {
    int32_t cell = piece->cell_of[pixel];
    return cell != RT_NO_CELL && rt_count_filled(piece, cell, RT_WINDOW) == RT_WINDOW;
}

void rt_relearn(rt_piece *piece) {
    const rt_frames *frames = piece->frames;
    int64_t windows = 0, count = 0;
    rt_unlearn(piece);
    for (int32_t pixel = 0; pixel < frames->pixels; pixel++)
        windows += has_full_window(piece, pixel);
    if (windows < LEAST_WINDOWS)
        return;
    for (int32_t pixel = 0, window = 0; pixel < frames->pixels; pixel++) {
        window += has_full_window(piece, pixel);
        for (; count < (int64_t)window * LEARNING_SAMPLES / windows; count++) {
            const int32_t *centre = piece->pixel_at + piece->cell_of[pixel];
            int32_t frame = rt_random_below(&piece->random, frames->count);
            for (int i = 0; i < RT_WINDOW; i++)
                piece->samples[count][i] = rt_values_of(frames, centre[piece->step[i]])[frame] -
                                           rt_values_of(frames, pixel)[frame];
        }
    }
    rt_learn_kriging(piece->kriging, piece->samples[0], LEARNING_SAMPLES);
}
