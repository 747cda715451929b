/* The demo's table: pictures from Fashion-MNIST, with their pixels shuffled. */
#ifndef CLI_DEMO_TABLE_H
#define CLI_DEMO_TABLE_H

#include <retino/retino.h>

typedef struct demo_table {
    int64_t rows, side, columns;
    int32_t *pixel_of; /* per column, as is the truth */
    double (*truth)[2];
    uint8_t *values;
} demo_table;

/* With a `sensor` of 0 the rows are the images. Otherwise they are frames of that side, cut at
 * random from a wall of all the images. Prints what is wrong, unless the context says it. */
retino_status load_demo_table(retino_context *context, int64_t sensor, demo_table *table);
void free_demo_table(demo_table *table);

/* No data can tell up from down, so a picture is turned to stand like the original. */
int upright_turn(const demo_table *table, const retino_model *model);
int64_t turn_pixel(const demo_table *table, int64_t row, int64_t col, int turn);

#endif
