/* Marks between axes, with a legend. */
#ifndef RT_REPORT_DRAWING_CHART_H
#define RT_REPORT_DRAWING_CHART_H

#include "report/drawing/canvas.h"

#include <math.h>

#define RT_MOST_KEYS 24

typedef enum rt_mark_kind {
    RT_DOTS,
    RT_JOINED_DOTS,
    RT_SQUARES,
    RT_HEXAGONS
} rt_mark_kind;

static inline const char *rt_name_mark_kind(rt_mark_kind kind) {
    return kind == RT_SQUARES ? "squares" : kind == RT_HEXAGONS ? "hexagons" : "dots";
}

typedef struct rt_mark {
    double x, y; /* NaN is not drawn */
    float size;  /* 1 is the usual; squares and hexagons that lie 1 apart then touch */
    uint32_t color;
    bool is_hollow;
    float value; /* that gave the colour, where the legend is a ramp */
} rt_mark;

typedef struct rt_chart {
    rt_mark_kind kind;
    int64_t count;
    rt_mark *marks;
    const char *x_title, *y_title; /* NULL leaves that axis out */
    bool keeps_aspect, runs_down, starts_at_zero;
    bool is_strip;          /* so low that its marks need a wider margin above and below */
    bool has_logarithmic_x; /* the marks' x are then logarithms to base 10 */

    const char *legend; /* its title, or NULL */
    double low, high;   /* of the ramp, where there are no keys */
    int64_t key_count;
    const char *keys[RT_MOST_KEYS + 1];
    rt_mark key_marks[RT_MOST_KEYS + 1]; /* how each key looks */
    rt_palette palette;

    /* Drawing sets these: a value lies at origin + scale x value on the canvas. */
    double origin[2], scale[2];
} rt_chart;

/* The height of the marks' range over its width. */
double rt_chart_aspect(const rt_chart *chart);
/* By how much its legend is wider than usual. */
double rt_chart_extra_width(const rt_chart *chart);
/* What its legend needs. */
double rt_chart_least_height(const rt_chart *chart);
/* The height at which a chart of that width wastes no room. */
double rt_chart_height(const rt_chart *chart, double width);
void rt_draw_chart(rt_canvas *canvas, rt_chart *chart, rt_box outer);
/* The legend alone, for several charts that share it. */
void rt_draw_legend(rt_canvas *canvas, const rt_chart *chart, double left, double top,
                    double height);

/* Colours the marks by every `stride`th value, and sets the ramp's ends. */
void rt_color_by_value(rt_chart *chart, const double *values, int64_t stride);

/* NaN for what a float cannot hold. */
static inline float rt_as_float(double value) {
    return fabs(value) < 3e38 ? (float)value : NAN;
}

static inline double rt_chart_x(const rt_chart *chart, int64_t mark) {
    return chart->origin[0] + chart->scale[0] * chart->marks[mark].x;
}

static inline double rt_chart_y(const rt_chart *chart, int64_t mark) {
    return chart->origin[1] + chart->scale[1] * chart->marks[mark].y;
}

#endif
