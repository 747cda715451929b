/* Rows of images with a title beside each. */
#include "core/source.h"
#include "core/types.h"
#include "report/drawing/canvas.h"

#include <retino/figures.h>

#include <string.h>

enum {
    MARGIN = 16,
    GAP = 6,
    TEXT_WIDTH = 200,
    LEAST_SIDE = 84,
    MOST_SIDE = 256,
    PAGE_WIDTH = 1024,
    MOST_IMAGES = 200
};

static void draw_words(rt_canvas *canvas, const retino_strip *strip, double top) {
    rt_draw_text(canvas, MARGIN, top + 20, strip->title ? strip->title : "",
                 (rt_text_style){16, 0, RT_INK, true});
    const char *rest = strip->caption ? strip->caption : "";
    for (int number = 0; *rest; number++) {
        char line[256];
        int length = (int)strcspn(rest, "\n");
        snprintf(line, sizeof line, "%.*s", length, rest);
        rt_draw_text(canvas, MARGIN, top + 43 + 19 * number, line, (rt_text_style){14, 0, RT_INK});
        rest += length + (rest[length] != 0);
    }
}

/* Large images get more room, where they are few enough for a page. */
static int64_t choose_side(const retino_strip *strips, int64_t images) {
    rt_picture picture;
    if (images * MOST_SIDE > PAGE_WIDTH || !rt_picture_form(&strips[0].images->row_shape, &picture))
        return LEAST_SIDE;
    return RT_MAX(RT_MIN(RT_MAX(picture.height, picture.width), MOST_SIDE), LEAST_SIDE);
}

static retino_status draw_images(retino_context *context, rt_canvas *canvas, retino_source *source,
                                 int64_t count, int64_t side, double top) {
    rt_picture picture;
    if (!rt_picture_form(&source->row_shape, &picture))
        return RT_FAIL(context, RETINO_BAD_INPUT, "the rows of %s are not images", source->name);
    retino_status status;
    rt_arena arena = {0};
    double *values = RT_NEW(context, &arena, double, source->columns);
    RT_TRY(arena.status);
    picture.values = values;
    for (int64_t i = 0; i < count; i++) {
        rt_block block;
        RT_TRY(rt_source_next(context, source, 1, &block));
        if (block.rows == 0)
            break;
        rt_to_doubles(source->type, block.data, source->columns, values);
        rt_draw_picture(canvas, &picture,
                        (rt_box){(double)(MARGIN + TEXT_WIDTH + i * (side + GAP)), top,
                                 (double)side, (double)side});
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status retino_draw_strips(retino_context *context, const retino_strip *strips, int64_t count,
                                 int64_t images, const char *path) {
    if (count < 1 || images < 1 || count > MOST_IMAGES || images > MOST_IMAGES)
        return RT_FAIL(context, RETINO_BAD_OPTION, "a picture holds 1 to %d strips and images",
                       MOST_IMAGES);
    rt_output output;
    retino_status status = rt_output_open(context, path, rt_kind_of_figure(path), &output);
    if (status != RETINO_OK)
        return rt_output_close(context, &output, status);
    rt_canvas canvas;
    int64_t side = choose_side(strips, images);
    rt_canvas_open(&canvas, rt_has_extension(path, ".svg") ? RT_AS_SVG : RT_AS_PNG,
                   (double)(images * (side + GAP) - GAP + TEXT_WIDTH + MARGIN + MARGIN),
                   (double)(count * (side + GAP) - GAP + MARGIN + MARGIN), 1);
    for (int i = 0; status == RETINO_OK && i < count; i++) {
        double top = (double)(MARGIN + i * (side + GAP));
        draw_words(&canvas, &strips[i], top);
        status = draw_images(context, &canvas, strips[i].images, images, side, top);
    }
    retino_status drawn = rt_canvas_close(context, &canvas, &output);
    return rt_output_close(context, &output, status == RETINO_OK ? drawn : status);
}
