/* Shuffles the pixels of Fashion-MNIST, puts them back both ways, and draws the outcome. */
#include "../command.h"
#include "../terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IMAGES_PATH "/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz"

enum {
    SIDE = 28,
    PIXELS = SIDE * SIDE,
    IMAGES = 10000,
    IMAGES_SHOWN = 10
};

enum {
    ORIGINAL,
    SHUFFLED,
    PUBLISHED,
    OURS,
    STRIPS
};

typedef struct demo {
    int pixel_of[PIXELS];
    double truth[PIXELS][2];
    uint8_t table[IMAGES][PIXELS];
    float shown[STRIPS][IMAGES_SHOWN][PIXELS];
    char captions[STRIPS][96];
    char report[PATH_MAX];
} demo;

static void shuffle(demo *self) {
    unsigned short state[3] = {1, 2, 3};
    for (int column = 0; column < PIXELS; column++) {
        int other = (int)(nrand48(state) % (column + 1));
        self->pixel_of[column] = self->pixel_of[other];
        self->pixel_of[other] = column;
    }
    for (int column = 0; column < PIXELS; column++) {
        div_t cell = div(self->pixel_of[column], SIDE);
        self->truth[column][0] = cell.quot;
        self->truth[column][1] = cell.rem;
    }
}

static retino_status load_table(retino_context *context, demo *self) {
    retino_status status;
    retino_source *file = NULL;
    const void *data;
    int64_t rows;
    TRY(retino_source_open(context, (const char *[]){IMAGES_PATH}, 1, NULL, &file));
    TRY(retino_source_read(context, file, IMAGES, &data, &rows));
    if (rows != IMAGES || retino_source_columns(file) != PIXELS ||
        retino_source_type(file) != RETINO_UINT8) {
        terminal_error("%s does not hold %d images of %dx%d bytes", IMAGES_PATH, IMAGES, SIDE,
                       SIDE);
        TRY(RETINO_BAD_INPUT);
    }
    const uint8_t(*images)[PIXELS] = data;
    for (int row = 0; row < IMAGES; row++) {
        for (int column = 0; column < PIXELS; column++) {
            self->table[row][column] = images[row][self->pixel_of[column]];
            if (row < IMAGES_SHOWN) {
                self->shown[ORIGINAL][row][column] = images[row][column];
                self->shown[SHUFFLED][row][column] = self->table[row][column];
            }
        }
    }
cleanup:
    retino_source_free(file);
    return status;
}

static int turn_pixel(int row, int col, int turn) {
    int first = turn & 4 ? col : row, second = turn & 4 ? row : col;
    return (turn & 1 ? SIDE - 1 - first : first) * SIDE + (turn & 2 ? SIDE - 1 - second : second);
}

/* No data can tell up from down, so the picture is turned to stand like the original. */
static int upright_turn(const demo *self, const retino_model *model) {
    const int32_t(*cells)[2] = retino_model_array(model, "cells", NULL, NULL);
    int best = 0, least = INT32_MAX;
    for (int turn = 0; turn < 8; turn++) {
        int distance = 0;
        for (int column = 0; column < PIXELS; column++) {
            div_t cell = div(turn_pixel(cells[column][0], cells[column][1], turn), SIDE);
            div_t truth = div(self->pixel_of[column], SIDE);
            if (cells[column][0] >= 0)
                distance += abs(cell.quot - truth.quot) + abs(cell.rem - truth.rem);
        }
        best = distance < least ? turn : best;
        least = distance < least ? distance : least;
    }
    return best;
}

static retino_status draw_rebuilt(retino_context *context, demo *self, const retino_model *model,
                                  int strip) {
    retino_status status;
    retino_source *table = NULL, *images = NULL;
    const void *data;
    int64_t rows;
    TRY(retino_source_from_memory(context, self->shown[SHUFFLED], RETINO_FLOAT32, IMAGES_SHOWN,
                                  PIXELS, &table));
    TRY(retino_model_apply(context, model, table, NULL, &images));
    TRY(retino_source_read(context, images, IMAGES_SHOWN, &data, &rows));
    const float(*rebuilt)[PIXELS] = data;
    int turn = upright_turn(self, model);
    for (int row = 0; row < rows; row++)
        for (int pixel = 0; pixel < PIXELS; pixel++)
            self->shown[strip][row][turn_pixel(pixel / SIDE, pixel % SIDE, turn)] =
                rebuilt[row][pixel];
cleanup:
    retino_source_free(images);
    retino_source_free(table);
    return status;
}

static retino_status write_report(retino_context *context, const demo *self,
                                  const retino_model *model, retino_source *table) {
    retino_report_options options;
    retino_report_options_init(&options, sizeof options);
    options.data = table;
    options.true_places = self->truth[0];
    retino_status status = retino_source_rewind(context, table);
    return status == RETINO_OK ? retino_report_write(context, model, &options, self->report)
                               : status;
}

static retino_status rebuild(retino_context *context, demo *self, int strip, const char *title) {
    retino_status status;
    retino_source *table = NULL;
    retino_model *model = NULL;
    retino_layout_options options;
    retino_layout_options_init(&options, sizeof options);
    options.method = strip == OURS ? RETINO_LAYOUT_GRID : RETINO_LAYOUT_ISOMAP;
    options.shape = (retino_shape){2, {SIDE, SIDE}};
    TRY(retino_source_from_memory(context, self->table, RETINO_UINT8, IMAGES, PIXELS, &table));
    double started = terminal_seconds();
    TRY(retino_layout_fit(context, table, &options, &model));
    double seconds = terminal_seconds() - started;

    retino_score score;
    TRY(retino_layout_score(context, model, self->truth[0], &score, sizeof score));
    snprintf(self->captions[strip], sizeof self->captions[strip],
             "%.1f%% of pixels exact\nfitted in %.2f s", 100 * score.exact, seconds);
    terminal_clear();
    printf("%-20s %5.1f%% of pixels placed exactly, in %.2f s\n", title, 100 * score.exact,
           seconds);
    if (strip == OURS)
        TRY(write_report(context, self, model, table));
    status = draw_rebuilt(context, self, model, strip);
cleanup:
    retino_model_free(model);
    retino_source_free(table);
    return status;
}

static retino_status run(const invocation *call) {
    if (access(IMAGES_PATH, R_OK) != 0) {
        terminal_error("the demo needs %s; install Debian's package dataset-fashion-mnist",
                       IMAGES_PATH);
        return RETINO_IO_ERROR;
    }
    static demo self;
    retino_status status;
    retino_context *context = call->context;
    const char *path = call->output ? call->output : "retino-demo.png";
    retino_strip strips[STRIPS] = {
        {"Original", "Fashion-MNIST\n(Zalando Research)", NULL},
        {"Shuffled", "10,000 rows like these\nare all that a fit sees", NULL},
        {"Published algorithm", self.captions[PUBLISHED], NULL},
        {"retino", self.captions[OURS], NULL}};
    snprintf(self.report, sizeof self.report, "%.*s.html", (int)(strrchr(path, '.') - path), path);
    shuffle(&self);
    TRY(load_table(context, &self));
    printf("%d Fashion-MNIST images, with their %d pixels shuffled\n", IMAGES, PIXELS);
    for (int strip = PUBLISHED; strip <= OURS; strip++)
        TRY(rebuild(context, &self, strip, strips[strip].title));
    for (int strip = 0; strip < STRIPS; strip++) {
        TRY(retino_source_from_memory(context, self.shown[strip], RETINO_FLOAT32, IMAGES_SHOWN,
                                      PIXELS, &strips[strip].images));
        TRY(retino_source_set_row_shape(context, strips[strip].images,
                                        &(retino_shape){2, {SIDE, SIDE}}));
    }
    TRY(retino_draw_strips(context, strips, STRIPS, IMAGES_SHOWN, path));
    printf("Picture: %s\nReport: %s\n", path, self.report);
cleanup:
    for (int strip = 0; strip < STRIPS; strip++)
        retino_source_free(strips[strip].images);
    return status;
}

const command demo_command = {
    .name = "demo",
    .synopsis = "demo [-o FILE.png]",
    .summary = "Shuffle Fashion-MNIST, rebuild it, and draw the outcome",
    .examples = "  retino demo\n",
    .flags = {{FLAG(output), "FILE.png",
               "the picture to write, with a report beside it (default: retino-demo.png)",
               IS_WRITTEN | IS_PICTURE}},
    .run = run,
};
