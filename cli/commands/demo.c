/* Shuffles the pixels of Fashion-MNIST or of a clip, puts them back, and draws the outcome. */
#include "../command.h"
#include "../demo_table.h"
#include "../terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    IMAGES_SHOWN = 10,
    FRAMES_SHOWN = 3,
    CLIP_SIDE = 160, /* the longer one, at most */
    ZOOM = 4,        /* of each frame over the one before */
    LEAST_SENSOR = 64,
    MOST_SENSOR = 2048 /* leaves the frames room to move on the wall */
};

enum {
    ORIGINAL,
    SHUFFLED,
    PUBLISHED,
    OURS,
    STRIPS
};

typedef struct demo {
    demo_table table;
    const char *clip;
    int64_t sensor, shown;
    bool is_brief;   /* with no report, and without the published algorithm */
    float *pictures; /* strips x shown x columns */
    retino_strip strips[STRIPS];
    char captions[STRIPS][96];
    char report[4096];
} demo;

static float *picture_of(const demo *self, int strip, int64_t row) {
    return self->pictures + (strip * self->shown + row) * self->table.columns;
}

static void draw_given(const demo *self) {
    const demo_table *table = &self->table;
    int64_t stride = self->clip ? table->rows / self->shown : 1, first = stride / 2;
    for (int64_t row = 0; row < self->shown; row++)
        for (int64_t column = 0; column < table->columns; column++)
            picture_of(self, ORIGINAL, row)[table->pixel_of[column]] =
                picture_of(self, SHUFFLED, row)[column] =
                    table->values[(first + row * stride) * table->columns + column];
}

static retino_status draw_rebuilt(retino_context *context, const demo *self,
                                  const retino_model *model, int strip) {
    retino_status status;
    retino_source *table = NULL, *images = NULL;
    const void *data;
    int64_t rows, side = self->table.width;
    int turn = upright_turn(&self->table, model);
    TRY(retino_source_from_memory(context, picture_of(self, SHUFFLED, 0), RETINO_FLOAT32,
                                  self->shown, self->table.columns, &table));
    TRY(retino_model_apply(context, model, table, NULL, &images));
    for (int64_t row = 0; row < self->shown; row++) {
        TRY(retino_source_read(context, images, 1, &data, &rows));
        for (int64_t pixel = 0; pixel < self->table.columns; pixel++)
            picture_of(self, strip,
                       row)[turn_pixel(&self->table, pixel / side, pixel % side, turn)] =
                ((const float *)data)[pixel];
    }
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
    options.true_places = self->table.truth[0];
    retino_status status = retino_source_rewind(context, table);
    return status == RETINO_OK ? retino_report_write(context, model, &options, self->report)
                               : status;
}

static retino_status rebuild(retino_context *context, demo *self, int strip) {
    retino_status status;
    retino_source *table = NULL;
    retino_model *model = NULL;
    retino_layout_options options;
    retino_layout_options_init(&options, sizeof options);
    options.method = strip == OURS ? RETINO_LAYOUT_GRID : RETINO_LAYOUT_ISOMAP;
    options.shape = (retino_shape){2, {self->table.height, self->table.width}};
    TRY(retino_source_from_memory(context, self->table.values, RETINO_UINT8, self->table.rows,
                                  self->table.columns, &table));
    double started = terminal_seconds();
    TRY(retino_layout_fit(context, table, &options, &model));
    double seconds = terminal_seconds() - started;

    retino_score score;
    TRY(retino_layout_score(context, model, self->table.truth[0], &score, sizeof score));
    snprintf(self->captions[strip], sizeof self->captions[strip],
             "%.1f%% of pixels exact\nfitted in %.2f s", 100 * score.exact, seconds);
    terminal_clear();
    printf("%-20s %5.1f%% of pixels placed exactly, in %.2f s\n", self->strips[strip].title,
           100 * score.exact, seconds);
    if (self->clip && retino_model_text(model, "advice"))
        printf("Advice: %s\n", retino_model_text(model, "advice"));
    if (strip == OURS && !self->is_brief)
        TRY(write_report(context, self, model, table));
    status = draw_rebuilt(context, self, model, strip);
cleanup:
    retino_model_free(model);
    retino_source_free(table);
    return status;
}

/* Towards the first corner. From the end, no pixel is overwritten before it is read. */
static void zoom_in(const demo *self, int strip) {
    int64_t side = self->table.width;
    for (int64_t row = 1, zoom = ZOOM; row < self->shown; row++, zoom *= ZOOM) {
        float *picture = picture_of(self, strip, row);
        for (int64_t pixel = self->table.columns - 1; pixel >= 0; pixel--)
            picture[pixel] = picture[pixel / side / zoom * side + pixel % side / zoom];
    }
}

static retino_status draw_strips(retino_context *context, demo *self, const char *path) {
    retino_status status;
    retino_strip drawn[STRIPS];
    int count = 0;
    for (int strip = 0; strip < STRIPS; strip++) {
        if (self->is_brief && strip == PUBLISHED)
            continue;
        if (self->sensor && !self->clip)
            zoom_in(self, strip);
        retino_strip *own = &drawn[count++];
        *own = (retino_strip){self->strips[strip].title, self->captions[strip], NULL};
        TRY(retino_source_from_memory(context, picture_of(self, strip, 0), RETINO_FLOAT32,
                                      self->shown, self->table.columns, &own->images));
        TRY(retino_source_set_row_shape(
            context, own->images, &(retino_shape){2, {self->table.height, self->table.width}}));
    }
    status = retino_draw_strips(context, drawn, count, self->shown, path);
cleanup:
    while (count > 0)
        retino_source_free(drawn[--count].images);
    return status;
}

static void introduce(demo *self) {
    const demo_table *table = &self->table;
    snprintf(self->captions[SHUFFLED], sizeof self->captions[0],
             "%" PRId64 " rows like these\nare all that a fit sees", table->rows);
    if (self->clip) {
        snprintf(self->captions[ORIGINAL], sizeof self->captions[0], "in grey, at %dx%d",
                 (int)table->height, (int)table->width);
        printf("%" PRId64 " frames of %s, with their %" PRId64 " pixels shuffled\n", table->rows,
               self->clip, table->columns);
        return;
    }
    snprintf(self->captions[ORIGINAL], sizeof self->captions[0],
             self->sensor ? "Fashion-MNIST\n(Zalando Research) on a\n%dx%d sensor, at\n"
                            "1, 4 and 16 times the size"
                          : "Fashion-MNIST\n(Zalando Research)",
             (int)table->height, (int)table->width);
    printf("%" PRId64 " %s images, with their %" PRId64 " pixels shuffled\n", table->rows,
           self->sensor ? "frames of a wall of Fashion-MNIST" : "Fashion-MNIST", table->columns);
}

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    const char *path = call->output ? call->output : "retino-demo.png";
    bool is_brief = call->sensor || call->operand_count > 0;
    demo self = {.clip = call->operand_count > 0 ? call->operands[0] : NULL,
                 .shown = is_brief ? FRAMES_SHOWN : IMAGES_SHOWN,
                 .is_brief = is_brief,
                 .strips = {{"Original"}, {"Shuffled"}, {"Published algorithm"}, {"retino"}}};
    if (!parse_count("sensor", call->sensor, &self.sensor))
        return RETINO_BAD_OPTION;
    if (call->sensor && (self.sensor < LEAST_SENSOR || self.sensor > MOST_SENSOR)) {
        terminal_error("--sensor must be from %d to %d, not '%s'", LEAST_SENSOR, MOST_SENSOR,
                       call->sensor);
        return RETINO_BAD_OPTION;
    }
    snprintf(self.report, sizeof self.report, "%.*s.html", (int)(strrchr(path, '.') - path), path);
    if (!is_brief)
        TRY(retino_output_reserve(context, self.report, RETINO_OUTPUT_FIGURE));
    TRY(self.clip
            ? load_demo_clip(context, self.clip, self.sensor ? self.sensor : CLIP_SIDE, &self.table)
            : load_demo_table(context, self.sensor, &self.table));
    self.pictures = calloc((size_t)(STRIPS * self.shown * self.table.columns), sizeof(float));
    if (!self.pictures) {
        terminal_error("out of memory");
        TRY(RETINO_NO_MEMORY);
    }
    introduce(&self);
    draw_given(&self);
    for (int strip = is_brief ? OURS : PUBLISHED; strip <= OURS; strip++)
        TRY(rebuild(context, &self, strip));
    TRY(draw_strips(context, &self, path));
    printf("Picture: %s\n", path);
    if (!is_brief)
        printf("Report: %s\n", self.report);
cleanup:
    free(self.pictures);
    free_demo_table(&self.table);
    return status;
}

const command demo_command = {
    .name = "demo",
    .synopsis = "demo [CLIP] [--sensor SIDE] [-o FILE.png]",
    .summary = "Shuffle Fashion-MNIST or a video, rebuild it, and draw the outcome",
    .examples = "  retino demo\n  retino demo holiday.mp4\n  retino demo --sensor 1024\n",
    .most_operands = 1,
    .flags = {{FLAG(output), "FILE.png",
               "the picture to write, with a report beside it (default: retino-demo.png)",
               IS_WRITTEN | IS_PICTURE, RETINO_OUTPUT_FIGURE},
              {FLAG(sensor), "SIDE",
               "rebuild a sensor of SIDE x SIDE pixels that looks at a wall of the images, with no "
               "report; 1024 takes about a minute and 2 GiB. With a clip: its longer side, at most "
               "(default: 160)"}},
    .run = run,
};
