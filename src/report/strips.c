/* Rows of images with a title beside each. */
#include "core/source.h"
#include "core/types.h"
#include "io/output.h"

#include <retino/figures.h>

#include <cairo.h>
#include <math.h>
#include <string.h>

enum {
    MARGIN = 16,
    GAP = 6,
    TEXT_WIDTH = 200,
    IMAGE_SIDE = 84,
    MOST_IMAGES = 200
};

static void draw_text(cairo_t *pen, const retino_strip *strip, double top) {
    cairo_set_source_rgb(pen, 0.1, 0.1, 0.1);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    cairo_set_font_size(pen, 16);
    cairo_move_to(pen, MARGIN, top + 26);
    cairo_show_text(pen, strip->title ? strip->title : "");
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, 14);
    const char *rest = strip->caption ? strip->caption : "";
    for (int number = 0; *rest; number++) {
        char line[256];
        int length = (int)strcspn(rest, "\n");
        snprintf(line, sizeof line, "%.*s", length, rest);
        cairo_move_to(pen, MARGIN, top + 48 + 19 * number);
        cairo_show_text(pen, line);
        rest += length + (rest[length] != 0);
    }
}

/* Each image spans black to white by itself. */
static void draw_image(cairo_t *pen, const double *values, int64_t height, int64_t width,
                       double left, double top) {
    double low = INFINITY, high = -INFINITY, step = IMAGE_SIDE / (double)RT_MAX(height, width);
    for (int64_t i = 0; i < height * width; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    for (int64_t row = 0; row < height; row++) {
        for (int64_t col = 0; col < width; col++) {
            double grey = fmax((values[row * width + col] - low) / (high - low), 0);
            cairo_set_source_rgb(pen, grey, grey, grey);
            cairo_rectangle(pen, left + (double)col * step, top + (double)row * step, step, step);
            cairo_fill(pen);
        }
    }
}

static retino_status draw_images(retino_context *context, cairo_t *pen, retino_source *source,
                                 int64_t count, double top) {
    if (source->row_shape.axes != 2)
        return RT_FAIL(context, RETINO_BAD_INPUT, "the rows of %s are not images", source->name);
    retino_status status;
    rt_arena arena = {0};
    double *values = RT_NEW(context, &arena, double, source->columns);
    RT_TRY(arena.status);
    for (int64_t i = 0; i < count; i++) {
        rt_block block;
        RT_TRY(rt_source_next(context, source, 1, &block));
        if (block.rows == 0)
            break;
        rt_to_doubles(source->type, block.data, source->columns, values);
        draw_image(pen, values, source->row_shape.extent[0], source->row_shape.extent[1],
                   (double)(MARGIN + TEXT_WIDTH + i * (IMAGE_SIDE + GAP)), top);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

static cairo_status_t write_bytes(void *output, const unsigned char *bytes, unsigned size) {
    rt_output_write(output, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

retino_status retino_draw_strips(retino_context *context, const retino_strip *strips, int64_t count,
                                 int64_t images, const char *path) {
    if (count < 1 || images < 1 || count > MOST_IMAGES || images > MOST_IMAGES)
        return RT_FAIL(context, RETINO_BAD_OPTION, "a picture holds 1 to %d strips and images",
                       MOST_IMAGES);
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, 2 * MARGIN + TEXT_WIDTH + (int)images * (IMAGE_SIDE + GAP) - GAP,
        2 * MARGIN + (int)count * (IMAGE_SIDE + GAP) - GAP);
    cairo_t *pen = cairo_create(surface);
    cairo_set_source_rgb(pen, 1, 1, 1);
    cairo_paint(pen);
    cairo_set_antialias(pen, CAIRO_ANTIALIAS_NONE);

    retino_status status;
    rt_output output;
    RT_TRY(rt_output_open(context, path, &output));
    for (int i = 0; i < count; i++) {
        double top = MARGIN + i * (IMAGE_SIDE + GAP);
        draw_text(pen, &strips[i], top);
        RT_TRY(draw_images(context, pen, strips[i].images, images, top));
    }
    cairo_status_t outcome = cairo_status(pen);
    if (outcome == CAIRO_STATUS_SUCCESS)
        outcome = cairo_surface_write_to_png_stream(surface, write_bytes, &output);
    if (outcome != CAIRO_STATUS_SUCCESS)
        status = RT_FAIL(context, RETINO_IO_ERROR, "cannot draw %s: %s", path,
                         cairo_status_to_string(outcome));
cleanup:
    cairo_destroy(pen);
    cairo_surface_destroy(surface);
    return rt_output_close(context, &output, status);
}
