#include "report/drawing/canvas.h"

#include "io/text/numbers.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PICTURE_SIDE 512

static cairo_status_t write_bytes(void *output, const unsigned char *bytes, unsigned size) {
    rt_output_write(output, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static bool is_vector(const rt_canvas *canvas) {
    return canvas->form == RT_AS_SVG || canvas->form == RT_AS_PDF;
}

static bool keeps_words_apart(const rt_canvas *canvas) {
    return canvas->form == RT_AS_SVG || canvas->form == RT_AS_SVG_OVER_PNG;
}

void rt_canvas_open(rt_canvas *canvas, rt_canvas_form form, double width, double height,
                    double zoom) {
    *canvas = (rt_canvas){form, ceil(width), ceil(height), 1};
    cairo_surface_t *surface =
        is_vector(canvas)
            ? (form == RT_AS_SVG ? cairo_svg_surface_create_for_stream
                                 : cairo_pdf_surface_create_for_stream)(
                  write_bytes, &canvas->picture, canvas->width, canvas->height)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(zoom * canvas->width),
                                         (int)(zoom * canvas->height));
    canvas->pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    if (!is_vector(canvas))
        cairo_scale(canvas->pen, zoom, zoom);
    /* Letters rounded to whole pixels would outgrow their room in a small figure. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(canvas->pen, options);
    cairo_font_options_destroy(options);
    rt_set_color(canvas->pen, 0xffffff);
    cairo_paint(canvas->pen);
}

void rt_canvas_fit(rt_canvas *canvas, double width, double height, double top) {
    canvas->scale = fmin(canvas->width / width, canvas->height / height);
    canvas->left = (canvas->width - canvas->scale * width) / 2;
    canvas->top = (canvas->height - canvas->scale * height) / 2 - canvas->scale * top;
    cairo_translate(canvas->pen, canvas->left, canvas->top);
    cairo_scale(canvas->pen, canvas->scale, canvas->scale);
}

static void write_svg(const rt_canvas *canvas, rt_output *output) {
    const rt_output *picture = &canvas->picture;
    if (canvas->form == RT_AS_SVG) {
        rt_output_write(output, picture->bytes,
                        (size_t)(strstr(picture->bytes, "</svg>") - picture->bytes));
    } else {
        int width = (int)canvas->width, height = (int)canvas->height;
        rt_output_print(
            output,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" viewBox=\"0 0 %d %d\">\n"
            "<image width=\"%d\" height=\"%d\" href=\"data:image/png;base64,",
            width, width, height, width, height);
        rt_write_base64(output, (const unsigned char *)picture->bytes, picture->size);
        rt_output_print(output, "\"/>\n");
    }
    char scale[RT_NUMBER_ROOM + 1];
    *rt_format_float(scale, (float)canvas->scale) = 0;
    rt_output_print(output,
                    "<g font-family=\"sans-serif\" transform=\"translate(%.0f %.0f) scale(%s)\">\n",
                    canvas->left, canvas->top, scale);
    rt_output_write(output, canvas->words.bytes, canvas->words.size);
    rt_output_print(output, "</g>\n</svg>\n");
}

retino_status rt_canvas_close(retino_context *context, rt_canvas *canvas, rt_output *output) {
    retino_status status = RETINO_OK;
    cairo_surface_t *surface = cairo_get_target(canvas->pen);
    cairo_status_t outcome = cairo_status(canvas->pen);
    if (outcome == CAIRO_STATUS_SUCCESS && !is_vector(canvas))
        outcome = cairo_surface_write_to_png_stream(surface, write_bytes, &canvas->picture);
    cairo_surface_finish(surface);
    outcome = outcome == CAIRO_STATUS_SUCCESS ? cairo_surface_status(surface) : outcome;
    /* The picture is written to memory, so libpng and the stream can lack nothing else. */
    if (canvas->picture.error || canvas->words.error || outcome == CAIRO_STATUS_PNG_ERROR ||
        outcome == CAIRO_STATUS_WRITE_ERROR)
        outcome = CAIRO_STATUS_NO_MEMORY;
    if (outcome != CAIRO_STATUS_SUCCESS)
        status =
            RT_FAIL(context, outcome == CAIRO_STATUS_NO_MEMORY ? RETINO_NO_MEMORY : RETINO_IO_ERROR,
                    "cannot draw %s: %s", output->name, cairo_status_to_string(outcome));
    else if (!keeps_words_apart(canvas))
        rt_output_write(output, canvas->picture.bytes, canvas->picture.size);
    else
        write_svg(canvas, output);
    cairo_destroy(canvas->pen);
    free(canvas->picture.bytes);
    free(canvas->words.bytes);
    return status;
}

void rt_set_color(cairo_t *pen, uint32_t color) {
    cairo_set_source_rgb(pen, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                         (color & 255) / 255.0);
}

/* The widths are a little over those of DejaVu Sans, which is the widest. */
double rt_text_width(const char *text, rt_text_style style) {
    rt_line line = rt_tidy_text(text, style.letters ? style.letters : RT_MOST_LETTERS);
    double width = 0;
    for (const unsigned char *at = (unsigned char *)line.text; *at; at++)
        width += (*at & 0xc0) == 0x80                           ? 0
                 : *at >= 0x80 || strchr("MWmw@%&#+<=>^~", *at) ? 1.02
                 : strchr(" .,:;'!|()-iljftrIJ", *at)           ? 0.42
                 : *at >= 'A' && *at <= 'Z'                     ? 0.79
                                                                : 0.64;
    return width * style.size * (style.is_bold ? 1.15 : 1);
}

void rt_draw_text(rt_canvas *canvas, double x, double y, const char *text, rt_text_style style) {
    static const char *const anchors[] = {"start", "middle", "end"};
    int letters = style.letters ? style.letters : RT_MOST_LETTERS;
    double drop = 0.35 * style.size;
    if (canvas->transcript)
        rt_output_print(canvas->transcript, "%.0f %.0f %.0f #%06x %s\n", x, y, style.size,
                        style.color, rt_tidy_text(text, letters).text);
    if (keeps_words_apart(canvas)) {
        /* Whole numbers, as a decimal mark would follow the caller's locale. */
        rt_output_print(&canvas->words,
                        "<text transform=\"translate(%.0f %.0f)%s\" y=\"%.0f\" font-size=\"%.0f\" "
                        "fill=\"#%06x\" text-anchor=\"%s\"%s>",
                        x, y, style.is_upright ? " rotate(-90)" : "", drop, style.size, style.color,
                        anchors[(int)(2 * style.anchor)],
                        style.is_bold ? " font-weight=\"bold\"" : "");
        rt_write_text(&canvas->words, text, letters);
        rt_output_print(&canvas->words, "</text>\n");
        return;
    }
    cairo_t *pen = canvas->pen;
    rt_line line = rt_tidy_text(text, letters);
    cairo_text_extents_t extents;
    cairo_save(pen);
    cairo_translate(pen, x, y);
    cairo_rotate(pen, style.is_upright ? -M_PI / 2 : 0);
    cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           style.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, style.size);
    cairo_text_extents(pen, line.text, &extents);
    cairo_move_to(pen, -style.anchor * extents.x_advance, drop);
    rt_set_color(pen, style.color);
    cairo_show_text(pen, line.text);
    cairo_restore(pen);
    cairo_new_path(pen);
}

bool rt_picture_form(const retino_shape *shape, rt_picture *picture) {
    *picture = (rt_picture){NULL, shape->extent[0], shape->extent[1],
                            shape->axes == 3 ? shape->extent[2] : 1};
    return shape->axes == 2 || (shape->axes == 3 && picture->channels <= 4);
}

static uint32_t pixel_color(const double *pixel, int64_t channels, double low, double high) {
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double share = (pixel[channels == 3 ? channel : 0] - low) / fmax(high - low, 1e-300);
        if (isnan(share))
            return 0xcfe0f0;
        color = color << 8 | (uint32_t)lround(255 * fmax(0, fmin(share, 1)));
    }
    return color;
}

void rt_draw_picture(rt_canvas *canvas, const rt_picture *picture, rt_box box) {
    double low = INFINITY, high = -INFINITY;
    for (int64_t i = 0; i < picture->height * picture->width * picture->channels; i++) {
        low = fmin(low, picture->values[i]);
        high = fmax(high, picture->values[i]);
    }
    int64_t height = RT_MIN(picture->height, MOST_PICTURE_SIDE),
            width = RT_MIN(picture->width, MOST_PICTURE_SIDE);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    unsigned char *bytes = cairo_image_surface_get_data(image);
    for (int64_t row = 0; bytes && row < height; row++) {
        uint32_t *line = (uint32_t *)(bytes + row * cairo_image_surface_get_stride(image));
        for (int64_t col = 0; col < width; col++) {
            int64_t at =
                row * picture->height / height * picture->width + col * picture->width / width;
            line[col] =
                pixel_color(picture->values + at * picture->channels, picture->channels, low, high);
        }
    }
    cairo_surface_mark_dirty(image);
    double step = fmin(box.width / (double)picture->width, box.height / (double)picture->height);
    double across = step * (double)picture->width,
           down = fmax(step * (double)picture->height, box.height / 8);
    cairo_t *pen = canvas->pen;
    cairo_save(pen);
    cairo_translate(pen, box.left + (box.width - across) / 2, box.top + (box.height - down) / 2);
    cairo_scale(pen, across / (double)width, down / (double)height);
    cairo_set_source_surface(pen, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_NEAREST);
    cairo_paint(pen);
    cairo_restore(pen);
    cairo_surface_destroy(image);
}
