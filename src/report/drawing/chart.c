#include "report/drawing/chart.h"

#include "io/text/numbers.h"

#include <math.h>

#define MANY_MARKS 20000 /* from which a dot is a plain square, which is far faster */
#define TICK_SPACING 70
#define HEXAGON_RADIUS 0.5774

#define KEYS_WIDTH 170
#define RAMP_WIDTH 104

static const rt_text_style key_style = {12, 0, RT_INK, .letters = 60},
                           keys_title_style = {13, 0, RT_INK, true, .letters = 50},
                           ramp_title_style = {13, 0.5, RT_INK, .is_upright = true, .letters = 40};

typedef struct range {
    double low, high;
} range;

static bool has_cells(const rt_chart *chart) {
    return chart->kind == RT_SQUARES || chart->kind == RT_HEXAGONS;
}

static range find_range(const rt_chart *chart, int axis) {
    range found = {chart->starts_at_zero && axis == 1 ? 0 : INFINITY, -INFINITY};
    for (const rt_mark *mark = chart->marks; mark < chart->marks + chart->count; mark++) {
        if (isfinite(mark->x + mark->y)) {
            found.low = fmin(found.low, axis ? mark->y : mark->x);
            found.high = fmax(found.high, axis ? mark->y : mark->x);
        }
    }
    if (found.low > found.high)
        found = (range){0, 1};
    double length = found.high - found.low, size = fmax(fabs(found.low), fabs(found.high));
    double pad = has_cells(chart)                ? 0.6
                 : length > 1e-9 * size + 1e-200 ? (chart->is_strip && axis ? 0.3 : 0.04) * length
                                                 : fmax(size, 1e-3) / 10;
    return (range){found.low - pad, found.high + pad};
}

typedef struct number_text {
    char text[RT_NUMBER_ROOM];
} number_text;

static number_text format_number(double value) {
    number_text number;
    snprintf(number.text, sizeof number.text,
             fabs(value) >= 1000 && fabs(value) < 1e6 ? "%.0f" : "%.4g", value + 0.0);
    return number;
}

static double ramp_tick(const rt_chart *chart, int tick) {
    return chart->low + (chart->high - chart->low) * tick / 2;
}

double rt_chart_extra_width(const rt_chart *chart) {
    if (!chart->legend)
        return 0;
    double width = chart->key_count ? 20 + rt_text_width(chart->legend, keys_title_style) : 0;
    for (int64_t key = 0; key < chart->key_count; key++)
        width = fmax(width, 36 + rt_text_width(chart->keys[key], key_style));
    for (int tick = 0; chart->key_count == 0 && tick <= 2; tick++)
        width =
            fmax(width, 53 + rt_text_width(format_number(ramp_tick(chart, tick)).text, key_style));
    return fmax(ceil(width) - (chart->key_count ? KEYS_WIDTH : RAMP_WIDTH), 0);
}

static rt_box inner_box(const rt_chart *chart, rt_box box) {
    double left = chart->y_title ? 78 : 4, bottom = chart->x_title ? 46 : 4;
    double right = !chart->legend
                       ? (chart->x_title ? 20 : 4)
                       : (chart->key_count ? KEYS_WIDTH : RAMP_WIDTH) + rt_chart_extra_width(chart);
    return (rt_box){box.left + left, box.top + 10, box.width - left - right,
                    box.height - 10 - bottom};
}

double rt_chart_aspect(const rt_chart *chart) {
    range x = find_range(chart, 0), y = find_range(chart, 1);
    return (y.high - y.low) / (x.high - x.low);
}

static double legend_height(const rt_chart *chart) {
    return fmax(120, chart->key_count ? 30 + 20.0 * (double)chart->key_count
                                      : rt_text_width(chart->legend, ramp_title_style) + 4);
}

double rt_chart_least_height(const rt_chart *chart) {
    return (chart->legend ? legend_height(chart) : 60) - inner_box(chart, (rt_box){0}).height;
}

double rt_chart_height(const rt_chart *chart, double width) {
    rt_box inner = inner_box(chart, (rt_box){0, 0, width, 0});
    double aspect = chart->keeps_aspect ? rt_chart_aspect(chart) : 0.6;
    return fmax(inner.width * fmin(aspect, 1) - inner.height, rt_chart_least_height(chart));
}

static void draw_number(rt_canvas *canvas, double x, double y, double value, double anchor) {
    rt_draw_text(canvas, x, y, format_number(value).text,
                 (rt_text_style){12, anchor, RT_FAINT_INK});
}

/* The logarithm of the index-th of 1, 2, 5, 10 and so on. */
static double round_logarithm(double index) {
    double decade = floor(index / 3), within = index - 3 * decade;
    return decade + log10(1 + within * within);
}

static void draw_axis(rt_canvas *canvas, const rt_chart *chart, rt_box box, int axis, range shown) {
    double rough = (shown.high - shown.low) * TICK_SPACING / (axis ? box.height * 1.4 : box.width);
    double step = pow(10, floor(log10(rough))), ratio = rough / step;
    step *= ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1;
    if (has_cells(chart) || (chart->kind == RT_JOINED_DOTS && axis == 0))
        step = fmax(step, 1);
    /* A hexagonal lattice's rows lie less than 1 apart. */
    double unit = axis && chart->kind == RT_HEXAGONS ? sqrt(0.75) : 1,
           bottom = box.top + box.height;
    bool is_logarithmic = chart->has_logarithmic_x && axis == 0;
    for (int i = 0; i < 100; i++) {
        double value = is_logarithmic ? round_logarithm(3 * floor(shown.low) + i)
                                      : (ceil(shown.low / step) + i) * step;
        if (is_logarithmic && value < shown.low)
            continue;
        double at = chart->origin[axis] + chart->scale[axis] * value * unit;
        if (!(value * unit <= shown.high - (has_cells(chart) ? 0.5 : 0)))
            break;
        cairo_move_to(canvas->pen, axis ? box.left : at, axis ? at : bottom);
        cairo_rel_line_to(canvas->pen, axis ? -4 : 0, axis ? 0 : 4);
        cairo_stroke(canvas->pen);
        draw_number(canvas, axis ? box.left - 7 : at, axis ? at : bottom + 14,
                    is_logarithmic ? pow(10, value) : value, axis ? 1 : 0.5);
    }
    rt_draw_text(canvas, axis ? box.left - 68 : box.left + box.width / 2,
                 axis ? box.top + box.height / 2 : bottom + 35,
                 axis ? chart->y_title : chart->x_title,
                 (rt_text_style){13, 0.5, RT_INK, .is_upright = axis});
}

static void paint_mark(cairo_t *pen, const rt_mark *mark) {
    rt_set_color(pen, mark->color);
    cairo_close_path(pen);
    if (mark->is_hollow)
        cairo_stroke(pen);
    else
        cairo_fill(pen);
}

void rt_draw_legend(rt_canvas *canvas, const rt_chart *chart, double left, double top,
                    double height) {
    enum {
        STEPS = 64
    };
    cairo_t *pen = canvas->pen;
    for (int64_t key = 0; key < chart->key_count; key++) {
        double y = top + 28 + 20 * (double)key;
        rt_mark mark = chart->key_marks[key];
        cairo_new_path(pen);
        cairo_arc(pen, left + 5, y, 5 * mark.size, 0, 2 * M_PI);
        paint_mark(pen, &mark);
        rt_draw_text(canvas, left + 16, y, chart->keys[key], key_style);
    }
    if (chart->key_count > 0) {
        rt_draw_text(canvas, left, top + 6, chart->legend, keys_title_style);
        return;
    }
    height = fmin(height, fmax(220, legend_height(chart)));
    for (int step = 0; step < STEPS; step++) {
        rt_set_color(pen, rt_ramp_color(&chart->palette, 1 - step / (STEPS - 1.0)));
        cairo_rectangle(pen, left + 16, top + height * step / STEPS, 12, height / STEPS + 0.6);
        cairo_fill(pen);
    }
    rt_draw_text(canvas, left + 4, top + height / 2, chart->legend, ramp_title_style);
    for (int tick = 0; tick <= 2; tick++)
        draw_number(canvas, left + 33, top + height * (1 - tick / 2.0), ramp_tick(chart, tick), 0);
}

static void trace_mark(cairo_t *pen, const rt_chart *chart, int64_t index, double dot) {
    double x = rt_chart_x(chart, index), y = rt_chart_y(chart, index),
           size = chart->marks[index].size;
    double across = size * chart->scale[0], down = size * fabs(chart->scale[1]);
    if (chart->kind == RT_SQUARES) {
        cairo_rectangle(pen, x - across / 2, y - down / 2, across, down);
    } else if (chart->kind == RT_HEXAGONS) {
        for (int corner = 0; corner < 6; corner++)
            cairo_line_to(pen, x + HEXAGON_RADIUS * across * sin(corner * M_PI / 3),
                          y + HEXAGON_RADIUS * down * cos(corner * M_PI / 3));
    } else if (chart->count < MANY_MARKS) {
        cairo_arc(pen, x, y, size * dot, 0, 2 * M_PI);
    } else {
        cairo_rectangle(pen, x - size * dot, y - size * dot, 2 * size * dot, 2 * size * dot);
    }
}

static void draw_marks(cairo_t *pen, const rt_chart *chart, rt_box box) {
    double dot = fmin(0.22 * sqrt(box.width * box.height / (double)(chart->count + 1)),
                      fmin(box.width / 60, 5));
    for (int64_t i = 0; chart->kind == RT_JOINED_DOTS && i < chart->count; i++)
        if (isfinite(chart->marks[i].y))
            cairo_line_to(pen, rt_chart_x(chart, i), rt_chart_y(chart, i));
    cairo_stroke(pen);
    /* Smoothed edges would leave seams between cells. */
    if (chart->kind == RT_SQUARES || chart->count >= MANY_MARKS)
        cairo_set_antialias(pen, CAIRO_ANTIALIAS_NONE);
    for (int64_t i = 0; i < chart->count; i++) {
        if (!isfinite(chart->marks[i].x + chart->marks[i].y))
            continue;
        trace_mark(pen, chart, i, fmax(dot, 0.5));
        paint_mark(pen, &chart->marks[i]);
    }
    cairo_set_antialias(pen, CAIRO_ANTIALIAS_DEFAULT);
}

void rt_draw_chart(rt_canvas *canvas, rt_chart *chart, rt_box outer) {
    rt_box box = inner_box(chart, outer);
    range x = find_range(chart, 0), y = find_range(chart, 1);
    double across = box.width / (x.high - x.low), down = box.height / (y.high - y.low);
    if (chart->keeps_aspect) {
        across = down = fmin(across, down);
        box.width = fmax(across * (x.high - x.low), 40);
        box.height = fmax(down * (y.high - y.low), 40);
        /* A strip of cells is widened, or it could not be seen. */
        across = has_cells(chart) ? box.width / (x.high - x.low) : across;
        down = has_cells(chart) ? box.height / (y.high - y.low) : down;
    }
    chart->scale[0] = across;
    chart->scale[1] = chart->runs_down ? down : -down;
    chart->origin[0] = box.left + box.width / 2 - chart->scale[0] * (x.low + x.high) / 2;
    chart->origin[1] = box.top + box.height / 2 - chart->scale[1] * (y.low + y.high) / 2;
    cairo_new_path(canvas->pen);
    cairo_set_line_width(canvas->pen, 1);
    rt_set_color(canvas->pen, 0x999999);
    if (chart->x_title || !has_cells(chart))
        cairo_rectangle(canvas->pen, box.left, box.top, box.width, box.height);
    cairo_stroke(canvas->pen);
    if (chart->x_title)
        draw_axis(canvas, chart, box, 0, x);
    if (chart->y_title)
        draw_axis(canvas, chart, box, 1, y);
    draw_marks(canvas->pen, chart, box);
    if (chart->legend)
        rt_draw_legend(canvas, chart, box.left + box.width + 16, box.top,
                       inner_box(chart, outer).height);
}

void rt_color_by_value(rt_chart *chart, const double *values, int64_t stride) {
    chart->low = INFINITY;
    chart->high = -INFINITY;
    for (int64_t i = 0; i < chart->count; i++) {
        chart->low = fmin(chart->low, values[i * stride]);
        chart->high = fmax(chart->high, values[i * stride]);
    }
    for (int64_t i = 0; i < chart->count; i++) {
        double value = values[i * stride];
        chart->marks[i].value = rt_as_float(value);
        chart->marks[i].color = rt_ramp_color(
            &chart->palette, (value - chart->low) / fmax(chart->high - chart->low, 1e-300));
    }
}
