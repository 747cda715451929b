#include "layout/prediction/straighten.h"

#include "layout/prediction/seams.h"
#include "layout/prediction/tuning.h"

#include <stdlib.h>
#include <string.h>

retino_status rt_new_straightener(retino_context *context, rt_arena *arena, const rt_piece *piece,
                                  retino_shape shape, int64_t cells, rt_straightener *self) {
    int32_t pixels = piece->frames->pixels;
    *self = (rt_straightener){shape,
                              cells,
                              rt_allocate(context, arena, pixels, 2, sizeof(int32_t)),
                              RT_NEW(context, arena, int32_t, pixels),
                              RT_NEW(context, arena, int32_t, piece->side),
                              RT_NEW(context, arena, float, pixels),
                              RT_NEW_2D(context, arena, double, piece->side, piece->side)};
    return arena->status;
}

static void list_points(const rt_piece *piece, rt_straightener *self) {
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++) {
        self->points[pixel][0] = piece->cell_of[pixel] / piece->side;
        self->points[pixel][1] = piece->cell_of[pixel] % piece->side;
    }
}

/* Gives the points cells in the middle of the canvas, where they fit. */
static void centre_points(const rt_piece *piece, rt_straightener *self) {
    int32_t low[2] = {INT32_MAX, INT32_MAX}, high[2] = {INT32_MIN, INT32_MIN};
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        for (int axis = 0; axis < 2 && piece->cell_of[pixel] != RT_NO_CELL; axis++) {
            low[axis] = RT_MIN(low[axis], self->points[pixel][axis]);
            high[axis] = RT_MAX(high[axis], self->points[pixel][axis]);
        }
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++) {
        self->cell_of[pixel] = RT_NO_CELL;
        if (piece->cell_of[pixel] == RT_NO_CELL)
            continue;
        int32_t row = self->points[pixel][0] + (piece->side - low[0] - high[0]) / 2;
        int32_t col = self->points[pixel][1] + (piece->side - low[1] - high[1]) / 2;
        if (RT_MIN(row, col) >= RT_CANVAS_WALL && RT_MAX(row, col) < piece->side - RT_CANVAS_WALL)
            self->cell_of[pixel] = row * piece->side + col;
    }
}

/* By how many cells a line of `length`, which begins at `first`, lies ahead of the one before. */
static int find_slip(rt_piece *piece, int32_t first, int axis, int32_t length,
                     int32_t least_shared) {
    int32_t across = axis ? 1 : piece->side, along = axis ? piece->side : 1;
    int32_t ends[2][2] = {{INT32_MAX, -1}, {INT32_MAX, -1}}, shared = 0;
    float gains[2] = {0};
    for (int32_t i = 0, cell = first - across; i < length; i++, cell += along) {
        for (int line = 0; line < 2; line++)
            if (piece->pixel_at[cell + line * across] >= 0) {
                ends[line][0] = RT_MIN(ends[line][0], i);
                ends[line][1] = i;
            }
        shared += piece->pixel_at[cell] >= 0 && rt_add_slip_gains(piece, cell, axis, gains);
    }
    rt_ranked best = {INFINITY, 0};
    double largest = fmax(fmaxf(fabsf(gains[0]), fabsf(gains[1])), 1e-9);
    for (int slip = -1; shared >= least_shared && slip <= 1; slip++) {
        int level = (ends[1][0] - ends[0][0] == slip) + (ends[1][1] - ends[0][1] == slip);
        double gain = slip ? gains[slip > 0] / largest : STAYING;
        rt_shortlist_offer(&best, 1, (rt_ranked){-gain - LEVEL_END * level, slip});
    }
    return best.index;
}

void rt_undo_slips(rt_piece *piece, rt_straightener *self) {
    for (int axis = 0; axis < 2 && piece->size > 0; axis++) {
        rt_box box = rt_box_of(piece);
        int32_t across = axis ? 1 : piece->side;
        int32_t start = axis ? box.left : box.top, lines = axis ? box.cols : box.rows;
        int32_t least_shared =
            (int32_t)fmax(fmin(SHARED_CELLS, 0.5 * RT_MIN(box.rows, box.cols)), 4);
        self->shift[0] = 0;
        for (int32_t line = 1; line < lines; line++)
            self->shift[line] = self->shift[line - 1] +
                                find_slip(piece, box.top * piece->side + box.left + line * across,
                                          axis, axis ? box.rows : box.cols, least_shared);
        list_points(piece, self);
        for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
            if (piece->cell_of[pixel] != RT_NO_CELL)
                self->points[pixel][!axis] -= self->shift[self->points[pixel][axis] - start];
        centre_points(piece, self);
        rt_load_piece(piece, self->cell_of);
    }
}

/* Without a shape, any rectangle of just enough cells is allowed. */
static int64_t allowed_cols(const rt_straightener *self, int64_t rows) {
    const int64_t *extent = self->shape.extent;
    if (self->shape.axes == 0)
        return self->cells % rows ? 0 : self->cells / rows;
    return rows == extent[0] ? extent[1] : rows == extent[1] ? extent[0] : 0;
}

/* The window that holds the most weight, with the pixels in the straightener's cells. Of equal
 * ones, the squarest and most central. */
static double weigh_windows(const rt_piece *piece, const rt_straightener *self, rt_box *window) {
    int64_t side = piece->side, end = side - RT_CANVAS_WALL;
    double *sums = self->sums, best = -1;
    memset(sums, 0, sizeof *sums * (size_t)(side * side));
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++)
        if (self->cell_of[pixel] != RT_NO_CELL)
            sums[self->cell_of[pixel]] = self->weight[pixel];
    for (int64_t row = 1; row < side; row++)
        for (double *sum = sums + row * side + 1; sum < sums + (row + 1) * side; sum++)
            *sum += sum[-1] + sum[-side] - sum[-side - 1];
    for (int64_t rows = 1; rows < side; rows++) {
        int64_t cols = allowed_cols(self, rows);
        for (int64_t top = RT_CANVAS_WALL; cols > 0 && top + rows <= end; top++)
            for (int64_t left = RT_CANVAS_WALL; left + cols <= end; left++) {
                const double *corner = sums + (top - 1) * side + left - 1;
                int64_t oddity = llabs(2 * top + rows - side) + llabs(2 * left + cols - side) +
                                 llabs(rows - cols);
                double held = corner[rows * side + cols] - corner[rows * side] - corner[cols] +
                              corner[0] - 1e-6 * (double)oddity;
                if (held > best)
                    *window = (rt_box){(int32_t)top, (int32_t)left, (int32_t)rows, (int32_t)cols};
                best = fmax(best, held);
            }
    }
    return best;
}

/* Shears 0 to 3 slide rows or columns one way or the other; any other number is none. */
static void shear_points(const rt_piece *piece, rt_straightener *self, int shear) {
    list_points(piece, self);
    for (int32_t pixel = 0; shear >= 0 && pixel < piece->frames->pixels; pixel++)
        self->points[pixel][shear / 2] += (shear % 2 ? 1 : -1) * self->points[pixel][!(shear / 2)];
    centre_points(piece, self);
}

/* The box around a piece, widened until it has enough cells. */
static rt_box enclose(const rt_piece *piece, int64_t cells) {
    rt_box box = rt_box_of(piece);
    int32_t end = piece->side - RT_CANVAS_WALL;
    while ((int64_t)box.rows * box.cols < cells) {
        bool is_low = box.rows < box.cols;
        int32_t *start = is_low ? &box.top : &box.left, *extent = is_low ? &box.rows : &box.cols;
        *start -= *start + ++*extent > end;
    }
    return box;
}

rt_box rt_choose_window(rt_piece *piece, rt_straightener *self, rt_box *outgrown) {
    rt_box window = {0};
    double total = 0;
    for (int32_t pixel = 0; pixel < piece->frames->pixels; pixel++) {
        int32_t cell = piece->cell_of[pixel];
        self->weight[pixel] = cell == RT_NO_CELL ? 0 : powf(fmaxf(rt_margin(piece, cell), 0), 2);
        total += self->weight[pixel];
    }
    for (int round = 0; round < MOST_SHEARS; round++) {
        rt_ranked best = {INFINITY, 0};
        for (int shear = -1; shear < 4; shear++) {
            shear_points(piece, self, shear);
            double held = weigh_windows(piece, self, &window);
            rt_shortlist_offer(&best, 1, (rt_ranked){-held * (shear < 0 ? 1 + SPILL : 1), shear});
        }
        if (best.index < 0)
            break;
        shear_points(piece, self, best.index);
        rt_load_piece(piece, self->cell_of);
    }
    shear_points(piece, self, -1);
    rt_load_piece(piece, self->cell_of);
    double spill = 1 - weigh_windows(piece, self, &window) / total;
    bool spills = spill > SPILL;
    rt_box box = rt_box_of(piece);
    /* A slipped line spills too, but leaves the piece ragged. */
    bool is_sound = piece->size > (1 - SPILL) * box.rows * box.cols;
    *outgrown = self->shape.axes && spill > (is_sound ? SPILL : RAGGED_SPILL) ? box : (rt_box){0};
    return spills && !self->shape.axes ? enclose(piece, self->cells) : window;
}
