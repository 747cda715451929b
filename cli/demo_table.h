/* The demo's table: pictures from Fashion-MNIST or the frames of a clip, with their pixels
 * shuffled. */
#ifndef CLI_DEMO_TABLE_H
#define CLI_DEMO_TABLE_H

#include <retino/retino.h>

typedef struct demo_table {
    int64_t rows, height, width, columns;
    int32_t *pixel_of; /* per column, as is the truth */
    double (*truth)[2];
    uint8_t *values, *frame; /* the latter is room for a picture */
} demo_table;

#define DEMO_SEED 0x300020001

/* Chooses the order of the pixels. The caller frees the table whatever this returns. */
retino_status new_demo_table(int64_t rows, int64_t height, int64_t width, uint64_t *state,
                             demo_table *table);
void set_demo_row(const demo_table *table, int64_t row, const uint8_t *picture);

/* With a `sensor` of 0 the rows are the images. Otherwise they are frames of that side, cut at
 * random from a wall of all the images. Prints what is wrong, unless the context says it. */
retino_status load_demo_table(retino_context *context, int64_t sensor, demo_table *table);
/* The same for a clip, which is shrunk until no side is over `longest`. */
retino_status load_demo_clip(retino_context *context, const char *path, int64_t longest,
                             demo_table *table);
void free_demo_table(demo_table *table);

/* No data can tell up from down, so a picture is turned to stand like the original. */
int upright_turn(const demo_table *table, const retino_model *model);
int64_t turn_pixel(const demo_table *table, int64_t row, int64_t col, int turn);

#endif
