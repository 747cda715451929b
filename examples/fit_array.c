/* Recovers the wiring of a 12 x 16 sensor from a table in memory.
 *
 *     cc fit_array.c $(pkg-config --cflags --libs retino) -o fit_array
 */
#include <retino/retino.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    HEIGHT = 12,
    WIDTH = 16,
    COLUMNS = HEIGHT * WIDTH,
    ROWS = 500
};

static float table[ROWS][COLUMNS];
static double truth[COLUMNS][2];

/* Each row is a random picture whose pixels lean on those above and to the left. */
static void record_pictures(void) {
    for (int row = 0; row < ROWS; row++) {
        float picture[HEIGHT + 1][WIDTH + 1] = {{0}};
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                int column = (y * WIDTH + x) * 77 % COLUMNS; /* the unknown wiring */
                picture[y + 1][x + 1] = 0.7F * (picture[y][x + 1] + picture[y + 1][x]) -
                                        0.49F * picture[y][x] + (float)(rand() % 100);
                table[row][column] = picture[y + 1][x + 1];
                truth[column][0] = y;
                truth[column][1] = x;
            }
        }
    }
}

int main(void) {
    record_pictures();
    retino_context *context = retino_context_new();
    if (!context)
        return EXIT_FAILURE;

    retino_layout_options options;
    retino_layout_options_init(&options, sizeof options);
    options.shape = (retino_shape){2, {HEIGHT, WIDTH}};

    retino_source *source = NULL;
    retino_model *model = NULL;
    retino_score score = {0};
    if (retino_source_from_memory(context, table, RETINO_FLOAT32, ROWS, COLUMNS, &source) ||
        retino_layout_fit(context, source, &options, &model) ||
        retino_layout_score(context, model, truth[0], &score, sizeof score)) {
        fprintf(stderr, "%s\n", retino_context_message(context));
    } else {
        const int32_t *cells = retino_model_array(model, "cells", NULL, NULL);
        printf("Column 1 lies at row %d, col %d; %.0f%% of the columns are exact.\n", cells[2],
               cells[3], 100 * score.exact);
    }
    retino_model_free(model);
    retino_source_free(source);
    retino_context_free(context);
    return score.exact == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
