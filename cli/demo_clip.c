/* The demo's table from a clip of the user's: its first frames, in grey and averaged down. */
#include "command.h"
#include "demo_table.h"
#include "terminal.h"

enum {
    MOST_FRAMES = 500,
    LEAST_SIDE = 16
};

/* Each pixel is the mean of step x step pixels, in all their colours. */
static void shrink(const demo_table *table, const retino_source *clip, const void *frame,
                   int64_t step) {
    retino_shape shape = retino_source_row_shape(clip);
    int64_t channels = shape.axes > 2 ? shape.extent[2] : 1, line = shape.extent[1] * channels;
    bool is_deep = retino_source_type(clip) == RETINO_UINT16;
    for (int64_t pixel = 0; pixel < table->columns; pixel++) {
        int64_t corner = (pixel / table->width * line + pixel % table->width * channels) * step;
        int64_t sum = 0, count = step * step * channels * (is_deep ? 257 : 1);
        for (int64_t first = corner; first < corner + step * line; first += line)
            for (int64_t i = first; i < first + step * channels; i++)
                sum += is_deep ? ((const uint16_t *)frame)[i] : ((const uint8_t *)frame)[i];
        table->frame[pixel] = (uint8_t)((sum + count / 2) / count);
    }
}

retino_status load_demo_clip(retino_context *context, const char *path, int64_t longest,
                             demo_table *table) {
    retino_status status;
    retino_source *clip = NULL;
    TRY(retino_source_open(context, &path, 1, NULL, &clip));
    retino_shape shape = retino_source_row_shape(clip);
    retino_type type = retino_source_type(clip);
    int64_t height = shape.extent[0], width = shape.axes > 1 ? shape.extent[1] : 0;
    int64_t step = ((height > width ? height : width) + longest - 1) / longest, rows = 0;
    if (shape.axes > 3 || (type != RETINO_UINT8 && type != RETINO_UINT16) ||
        height / step < LEAST_SIDE || width / step < LEAST_SIDE) {
        terminal_error("%s is no clip for the demo, which needs frames of 8 or 16 bits, with at "
                       "least %d pixels a side once they are shrunk",
                       path, LEAST_SIDE);
        TRY(RETINO_BAD_INPUT);
    }
    TRY(new_demo_table(MOST_FRAMES, height / step, width / step, &(uint64_t){DEMO_SEED}, table));
    for (int64_t got = 1; got > 0 && rows < MOST_FRAMES; rows += got) {
        const void *frame;
        TRY(retino_source_read(context, clip, 1, &frame, &got));
        if (got > 0) {
            shrink(table, clip, frame, step);
            set_demo_row(table, rows, table->frame);
        }
    }
    table->rows = rows;
cleanup:
    retino_source_free(clip);
    return status;
}
