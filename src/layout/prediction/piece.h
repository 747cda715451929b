/* One piece of a picture on an open canvas, and how well its pixels are predicted. */
#ifndef RT_LAYOUT_PREDICTION_PIECE_H
#define RT_LAYOUT_PREDICTION_PIECE_H

#include "core/random.h"
#include "layout/prediction/frames.h"
#include "layout/prediction/kriging.h"

#define RT_EMPTY (-1)
#define RT_WALL (-2)
#define RT_NO_CELL (-1)
#define RT_CANVAS_BYTES 48 /* for each cell, in all the parts of a run */
#define RT_CANVAS_WALL 12  /* cells, so that no window or trial reaches beyond the canvas */

typedef struct rt_piece {
    const rt_frames *frames;
    retino_context *context;
    int worker;
    rt_random random;
    rt_kriging *kriging;
    int32_t side, step[RT_WINDOW]; /* of the canvas, and to the cells of a window */
    int32_t size, *cell_of;        /* per pixel */
    int32_t *pixel_at;
    /* Per cell: the margin of its pixel, or the priority of what is proposed for it. NAN once its
     * window has changed. */
    float *merit;
    float (*slip_gains)[2][2]; /* per cell and axis, likewise */
    float (*samples)[RT_WINDOW];
    float *scratch; /* six vectors of the frames' length */

    /* What rt_expect() last found. */
    float *mean, *precision, cost_of_scale;
    uint32_t *seen, stamp; /* per pixel */
} rt_piece;

typedef struct rt_box {
    int32_t top, left, rows, cols;
} rt_box;

retino_status rt_new_piece(retino_context *context, rt_arena *arena, const rt_frames *frames,
                           int32_t side, rt_piece *piece);

/* Puts a free pixel, RT_EMPTY or RT_WALL in a cell, and frees any pixel that was there. */
void rt_put(rt_piece *piece, int32_t cell, int32_t pixel);
void rt_clear_piece(rt_piece *piece);

/* Takes over a layout, without the pixels that have no cell or one that is not empty. */
void rt_load_piece(rt_piece *piece, const int32_t *cell_of);

rt_box rt_box_of(const rt_piece *piece);

static inline bool rt_box_holds(const rt_piece *piece, rt_box box, int32_t cell) {
    int32_t row = cell / piece->side - box.top, col = cell % piece->side - box.left;
    return cell != RT_NO_CELL && row >= 0 && row < box.rows && col >= 0 && col < box.cols;
}

static inline int32_t rt_centre_cell(const rt_piece *piece) {
    return piece->side / 2 * (piece->side + 1);
}

/* How many of the window's first so many cells hold a pixel. */
static inline int rt_count_filled(const rt_piece *piece, int32_t cell, int nearest) {
    int filled = 0;
    for (int i = 0; i < nearest; i++)
        filled += piece->pixel_at[cell + piece->step[i]] >= 0;
    return filled;
}

/* Predicts a cell whose window holds some pixel. rt_cost_of() then gives any pixel's cost there. */
void rt_expect(rt_piece *piece, int32_t cell);
float rt_cost_of(const rt_piece *piece, int32_t pixel);

/* Starts a new set of pixels, to which rt_is_new() adds each one that it is asked about. */
static inline void rt_forget_seen(rt_piece *piece) {
    piece->stamp++;
}

static inline bool rt_is_new(rt_piece *piece, int32_t pixel) {
    bool is_new = piece->seen[pixel] != piece->stamp;
    piece->seen[pixel] = piece->stamp;
    return is_new;
}

/* By how much an occupied cell's pixel costs less there than any rival from elsewhere. */
float rt_margin(rt_piece *piece, int32_t cell);

/* The first learns the kriging from the piece, and the second goes back to the prior. */
void rt_relearn(rt_piece *piece);
void rt_unlearn(rt_piece *piece);

#endif
