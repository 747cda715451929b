/* A figure being drawn. In SVG its words stay text, so that they can be searched and any font
 * shows them. */
#ifndef RT_REPORT_DRAWING_CANVAS_H
#define RT_REPORT_DRAWING_CANVAS_H

#include "report/drawing/markup.h"
#include "report/drawing/palette.h"

#include <cairo.h>

#define RT_INK 0x222222
#define RT_FAINT_INK 0x666666

typedef enum rt_canvas_form {
    RT_AS_PNG,
    RT_AS_PDF,
    RT_AS_SVG,
    RT_AS_SVG_OVER_PNG /* for a page, and for too many marks */
} rt_canvas_form;

typedef struct rt_canvas {
    rt_canvas_form form;
    double width, height;    /* of the file */
    double scale, left, top; /* a point that is drawn lies at left or top + scale x its place */
    cairo_t *pen;
    rt_output picture, words;
    rt_output
        *transcript; /* if not NULL, gets a line for each text: x, y, size, colour and words */
} rt_canvas;

/* `zoom` is in pixels per unit of length. The canvas must stay where it is until it is closed. */
void rt_canvas_open(rt_canvas *canvas, rt_canvas_form form, double width, double height,
                    double zoom);
/* Before anything is drawn: makes a drawing of this size, which starts at `top`, fill the canvas as
 * far as its proportions allow. */
void rt_canvas_fit(rt_canvas *canvas, double width, double height, double top);
/* Writes the figure, and frees the canvas. */
retino_status rt_canvas_close(retino_context *context, rt_canvas *canvas, rt_output *output);

void rt_set_color(cairo_t *pen, uint32_t color);

typedef struct rt_text_style {
    double size;
    double anchor; /* 0 starts at the point, 0.5 centres on it, and 1 ends there */
    uint32_t color;
    bool is_bold, is_upright;
    int letters; /* at most; 0 for no limit */
} rt_text_style;
/* The point is half way up the letters. */
void rt_draw_text(rt_canvas *canvas, double x, double y, const char *text, rt_text_style style);
/* No less than it takes in the usual fonts, as the reader of an SVG file chooses one. */
double rt_text_width(const char *text, rt_text_style style);

typedef struct rt_box {
    double left, top, width, height;
} rt_box;

typedef struct rt_picture {
    const double *values;
    int64_t height, width, channels; /* 3 channels are colours; otherwise the first is shown */
} rt_picture;
/* False unless rows of this shape are pictures. */
bool rt_picture_form(const retino_shape *shape, rt_picture *picture);
/* As large as fits the box. The picture's own range spans black to white. */
void rt_draw_picture(rt_canvas *canvas, const rt_picture *picture, rt_box box);

#endif
