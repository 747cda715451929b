#include "demo_table.h"

#include "command.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IMAGES_PATH "/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz"

enum {
    SIDE = 28,
    PIXELS = SIDE * SIDE,
    TILES = 100, /* along each side of the wall */
    IMAGES = TILES * TILES,
    FRAMES = 300,
    FINE = 1024 /* steps in a pixel of the wall */
};

/* The generator of nrand48(), which Windows lacks. */
static int64_t draw(uint64_t *state) {
    *state = (*state * 0x5deece66d + 11) & ((UINT64_C(1) << 48) - 1);
    return (int64_t)(*state >> 17);
}

retino_status new_demo_table(int64_t rows, int64_t height, int64_t width, uint64_t *state,
                             demo_table *table) {
    size_t columns = (size_t)(height * width);
    *table = (demo_table){rows,
                          height,
                          width,
                          height * width,
                          calloc(columns, sizeof *table->pixel_of),
                          calloc(columns, sizeof *table->truth),
                          calloc(columns, (size_t)rows),
                          calloc(columns, 1)};
    if (!table->pixel_of || !table->truth || !table->values || !table->frame) {
        terminal_error("out of memory");
        return RETINO_NO_MEMORY;
    }
    for (int32_t column = 0; column < table->columns; column++) {
        int64_t other = draw(state) % (column + 1);
        table->pixel_of[column] = table->pixel_of[other];
        table->pixel_of[other] = column;
    }
    for (int64_t column = 0; column < table->columns; column++) {
        div_t cell = div(table->pixel_of[column], (int)table->width);
        table->truth[column][0] = cell.quot;
        table->truth[column][1] = cell.rem;
    }
    return RETINO_OK;
}

void set_demo_row(const demo_table *table, int64_t row, const uint8_t *picture) {
    for (int64_t column = 0; column < table->columns; column++)
        table->values[row * table->columns + column] = picture[table->pixel_of[column]];
}

/* Adds half of the wall, from a random place and at a random zoom. At one zoom, pixels a whole tile
 * apart would correlate as neighbours do. */
static void expose(const uint8_t (*images)[SIDE][SIDE], int64_t side, int64_t longest_step,
                   uint64_t *state, uint8_t *frame) {
    int64_t step = longest_step / 4 + draw(state) % (3 * longest_step / 4);
    int64_t room = (int64_t)TILES * SIDE * FINE - side * step;
    int64_t top = draw(state) % room, left = draw(state) % room;
    for (int64_t row = 0; row < side; row++) {
        for (int64_t col = 0; col < side; col++) {
            int64_t y = (top + row * step) / FINE, x = (left + col * step) / FINE;
            *frame++ += images[y / SIDE * TILES + x / SIDE][y % SIDE][x % SIDE] / 2;
        }
    }
}

/* A double exposure has detail at several scales, as a photograph does. */
static void cut_frame(const void *images, int64_t side, uint64_t *state, uint8_t *frame) {
    memset(frame, 0, (size_t)(side * side));
    expose(images, side, FINE, state, frame);
    expose(images, side, FINE / 10, state, frame);
}

retino_status load_demo_table(retino_context *context, int64_t sensor, demo_table *table) {
    if (access(IMAGES_PATH, R_OK) != 0) {
        terminal_error("the demo needs %s; install Debian's package dataset-fashion-mnist",
                       IMAGES_PATH);
        return RETINO_IO_ERROR;
    }
    retino_status status;
    retino_source *file = NULL;
    const void *images;
    int64_t count, side = sensor ? sensor : SIDE, rows = sensor ? FRAMES : IMAGES;
    uint64_t *state = &(uint64_t){DEMO_SEED};
    TRY(new_demo_table(rows, side, side, state, table));
    TRY(retino_source_open(context, (const char *[]){IMAGES_PATH}, 1, NULL, &file));
    TRY(retino_source_read(context, file, IMAGES, &images, &count));
    if (count != IMAGES || retino_source_columns(file) != PIXELS ||
        retino_source_type(file) != RETINO_UINT8) {
        terminal_error("%s does not hold %d images of %dx%d bytes", IMAGES_PATH, IMAGES, SIDE,
                       SIDE);
        TRY(RETINO_BAD_INPUT);
    }
    for (int64_t row = 0; row < rows; row++) {
        if (sensor)
            cut_frame(images, side, state, table->frame);
        set_demo_row(table, row, sensor ? table->frame : (const uint8_t *)images + row * PIXELS);
    }
cleanup:
    retino_source_free(file);
    return status;
}

void free_demo_table(demo_table *table) {
    free(table->pixel_of);
    free(table->truth);
    free(table->values);
    free(table->frame);
}

int64_t turn_pixel(const demo_table *table, int64_t row, int64_t col, int turn) {
    int64_t first = turn & 4 ? col : row, second = turn & 4 ? row : col;
    return (turn & 1 ? table->height - 1 - first : first) * table->width +
           (turn & 2 ? table->width - 1 - second : second);
}

int upright_turn(const demo_table *table, const retino_model *model) {
    const int32_t(*cells)[2] = retino_model_array(model, "cells", NULL, NULL);
    int best = 0;
    int64_t least = INT64_MAX;
    for (int turn = 0; turn < (table->height == table->width ? 8 : 4); turn++) {
        int64_t distance = 0;
        for (int64_t column = 0; column < table->columns; column++) {
            div_t cell = div((int)turn_pixel(table, cells[column][0], cells[column][1], turn),
                             (int)table->width);
            div_t truth = div(table->pixel_of[column], (int)table->width);
            if (cells[column][0] >= 0)
                distance += abs(cell.quot - truth.quot) + abs(cell.rem - truth.rem);
        }
        best = distance < least ? turn : best;
        least = distance < least ? distance : least;
    }
    return best;
}
