/* The frame of a report: its words, its items, and the figures that every kind shares. */
#include "report/frame/report.h"

#include "core/shape.h"

#include <retino/layout.h>

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#define MOST_ITEMS 80000
#define MOST_UNLISTED_ITEMS 250000
#define NAME_BYTES 3000000 /* of all the items; with their places and the figures, under 10 MB */
#define MANY_MARKS 20000
#define MOST_NAMED_MARKS 150
#define TITLE_HEIGHT 34
/* A chart of a given size is laid out at a width between these, and then scaled with its words. */
#define NARROWEST 420
#define WIDEST 900

static const rt_text_style title_style = {16, 0.5, RT_INK, true};

void rt_say(rt_report *report, const char *format, ...) {
    char text[RT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (report->is_page)
        rt_output_write(&report->output, text, strlen(text));
}

void rt_say_text(rt_report *report, const char *text) {
    if (report->is_page)
        rt_write_text(&report->output, text, RT_MOST_LETTERS);
}

void rt_say_column(rt_report *report, const char *before, int64_t column) {
    const char *name = retino_model_column_name(report->model, column);
    rt_say(report, name ? "%s" : "%s%" PRId64, before,
           retino_layout_input_column(report->model, column));
    rt_say_text(report, name ? name : "");
}

void rt_say_facts(rt_report *report, const char *const *facts) {
    retino_shape shape;
    rt_say(report, "<dl>\n");
    for (; *facts; facts += 2) {
        const char *text = retino_model_text(report->model, facts[0]);
        double number = retino_model_number(report->model, facts[0]);
        bool is_shape =
            strcmp(facts[0], "shape") == 0 && rt_model_shape(report->model, "shape", &shape);
        if (!text && isnan(number) && !is_shape)
            continue;
        rt_say(report, "<div><dt>%s</dt><dd>", facts[1]);
        if (text || is_shape)
            rt_say_text(report, text ? text : rt_shape_format(&shape).text);
        else
            rt_say(report, number == floor(number) && number < 1e15 ? "%.0f" : "%.4g", number);
        rt_say(report, "</dd></div>\n");
    }
    rt_say(report, "</dl>\n");
}

void rt_list_items(rt_report *report, const char *noun, int64_t count,
                   void (*describe)(const void *self, int64_t index, rt_item *item),
                   const void *self) {
    report->item_step = rt_ceil_div(count, describe ? MOST_ITEMS : MOST_UNLISTED_ITEMS);
    if (!report->is_page)
        return;
    rt_say(report,
           "<div class=\"search\"><input id=\"search\" type=\"search\" aria-label=\"Find a %s or a "
           "class\" "
           "placeholder=\"Find a %s or a class\"> <span id=\"found\" role=\"status\">",
           noun, noun);
    if (report->item_step > 1)
        rt_say(report, "Hovering and searching cover one %s in %" PRId64 ".", noun,
               report->item_step);
    rt_say(report, "</span></div>\n");
    if (!describe)
        return;
    rt_say(report, "<pre id=\"items\" hidden>");
    size_t start = report->output.size;
    for (int64_t index = 0; index < count; index += report->item_step) {
        rt_item item = {"", ""};
        describe(self, index, &item);
        /* Names are cut short only while they run over their share of the page. */
        double share = (double)(index + 1) / (double)count;
        bool is_over = (double)(report->output.size - start) > 100000 + NAME_BYTES * share;
        rt_write_text(&report->output, item.name, is_over ? 8 : RT_MOST_LETTERS);
        rt_say(report, "\t");
        rt_write_text(&report->output, is_over ? "" : item.detail, RT_MOST_LETTERS);
        rt_say(report, "\n");
    }
    rt_say(report, "</pre>\n");
}

bool rt_wants_figure(rt_report *report, const char *name) {
    size_t used = strlen(report->offered);
    snprintf(report->offered + used, sizeof report->offered - used, "%s%s", used ? ", " : "", name);
    if (report->arena.status == RETINO_OK)
        report->arena.status = rt_progress(report->context, "drawing", -1);
    const char *wanted = report->options.figure;
    return report->arena.status == RETINO_OK &&
           (report->is_page || (wanted ? strcmp(wanted, name) == 0 : used == 0));
}

bool rt_names_figure(rt_report *report, const char *name) {
    return rt_wants_figure(report, name) && !report->is_page && report->options.figure;
}

static double title_height(const rt_report *report) {
    return report->options.title && !report->is_page ? TITLE_HEIGHT : 0;
}

rt_canvas *rt_begin_figure(rt_report *report, double width, double height, int64_t marks) {
    bool is_dense = marks >= MANY_MARKS;
    rt_canvas_form form = report->form == RT_AS_SVG && is_dense ? RT_AS_SVG_OVER_PNG : report->form;
    const retino_shape *size = &report->options.figure_size;
    double above = title_height(report);
    width = ceil(width);
    height = ceil(height) + above;
    if (size->axes)
        rt_canvas_open(&report->canvas, form, (double)size->extent[0], (double)size->extent[1],
                       form == RT_AS_PNG ? 1 : 2);
    else
        rt_canvas_open(&report->canvas, form, width, height, is_dense && report->is_page ? 1 : 2);
    rt_canvas_fit(&report->canvas, width, height, -above);
    if (above > 0) {
        rt_text_style style = title_style;
        style.size *= fmin((width - 8) / fmax(rt_text_width(report->options.title, style), 1), 1);
        style.size = floor(style.size);
        rt_draw_text(&report->canvas, width / 2, -above / 2, report->options.title, style);
    }
    return &report->canvas;
}

rt_canvas *rt_begin_chart(rt_report *report, rt_chart *chart, double width) {
    const retino_shape *size = &report->options.figure_size;
    rt_box box = {0, 0, width + rt_chart_extra_width(chart)};
    box.height = rt_chart_height(chart, box.width);
    if (size->axes) {
        double aspect = (double)size->extent[1] / (double)size->extent[0];
        box.width =
            fmax(fmin((double)size->extent[0], WIDEST), NARROWEST + rt_chart_extra_width(chart));
        box.width = fmax(box.width, (rt_chart_least_height(chart) + title_height(report)) / aspect);
        box.height = box.width * aspect - title_height(report);
    }
    rt_canvas *canvas = rt_begin_figure(report, box.width, box.height, chart->count);
    rt_draw_chart(canvas, chart, box);
    report->whole_chart = chart;
    canvas->transcript = report->marks ? &report->transcript : NULL;
    return canvas;
}

void rt_end_figure(rt_report *report, const char *title, const char *caption,
                   const rt_chart *items) {
    rt_say(report, "<h2>%s</h2>\n<p>%s</p>\n<figure", title, caption);
    if (report->marks && report->whole_chart)
        rt_keep_marks(report);
    report->whole_chart = NULL;
    if (items && report->is_page && items->count <= MOST_ITEMS * report->item_step) {
        rt_say(report, " data-places=\"");
        for (int64_t i = 0; i < items->count; i += report->item_step) {
            double x = rt_chart_x(items, i), y = rt_chart_y(items, i);
            rt_say(report, "%.0f %.0f ", isfinite(x + y) ? 10 * x : -1,
                   isfinite(x + y) ? 10 * y : -1);
        }
        bool has_cells = items->kind == RT_SQUARES || items->kind == RT_HEXAGONS;
        rt_say(report, "\" data-reach=\"%.0f\"",
               fmax(has_cells ? 0.75 * fmax(items->scale[0], items->scale[1]) : 0, 10));
    }
    rt_say(report, ">\n");
    retino_status status = rt_canvas_close(report->context, &report->canvas, &report->output);
    report->arena.status = status == RETINO_OK ? report->arena.status : status;
    report->is_drawn = true;
    rt_say(report, "</figure>\n");
}

int64_t rt_find_column(const char *const *names, int64_t count, const char *name) {
    for (int64_t column = 0; names && column < count; column++)
        if (strcmp(names[column], name) == 0)
            return column;
    return -1;
}

retino_status rt_refuse_color(const rt_report *report) {
    return RT_FAIL(report->context, RETINO_BAD_OPTION,
                   "--color: there is no column or label '%s'%s", report->options.color,
                   report->options.data ? "" : "; give the table that has it as --data");
}

uint32_t rt_ink_on(uint32_t color) {
    return 2 * (color >> 16 & 255) + 7 * (color >> 8 & 255) + (color & 255) > 1150 ? 0 : 0xffffff;
}

void rt_number_mark(rt_canvas *canvas, const rt_chart *chart, int64_t mark, int number) {
    double x = rt_chart_x(chart, mark), y = rt_chart_y(chart, mark);
    if (!isfinite(x + y))
        return;
    char text[16];
    snprintf(text, sizeof text, "%d", number);
    cairo_new_path(canvas->pen);
    cairo_arc(canvas->pen, x, y, 7, 0, 2 * M_PI);
    rt_set_color(canvas->pen, 0xffffff);
    cairo_fill(canvas->pen);
    rt_draw_text(canvas, x, y, text, (rt_text_style){9, 0.5, RT_INK});
}

bool rt_names_marks(const rt_chart *chart, const char *const *names) {
    return names && chart->count <= MOST_NAMED_MARKS &&
           (chart->kind == RT_DOTS || chart->scale[0] >= 30);
}

void rt_name_marks(rt_canvas *canvas, const rt_chart *chart, const char *const *names,
                   int64_t stride) {
    bool has_cells = chart->kind != RT_DOTS;
    if (!rt_names_marks(chart, names))
        return;
    for (int64_t i = 0; i < chart->count; i++) {
        double x = rt_chart_x(chart, i), y = rt_chart_y(chart, i);
        bool is_clear = isfinite(x + y);
        for (int64_t j = 0; j < i; j++)
            is_clear &= !(fabs(rt_chart_x(chart, j) - x) < (has_cells ? 1 : 55) &&
                          fabs(rt_chart_y(chart, j) - y) < 12);
        rt_text_style style = {11, 0.5, RT_INK,
                               .letters = has_cells ? (int)(chart->scale[0] / 7) : 16};
        if (has_cells && chart->marks[i].size >= 1)
            style.color = rt_ink_on(chart->marks[i].color);
        if (is_clear)
            rt_draw_text(canvas, x, has_cells ? y : y - 11, names[i * stride], style);
    }
}

static void chart_list(rt_report *report, const char *name, const char *title, double left) {
    enum {
        MOST = 32
    };
    retino_shape shape = {0};
    retino_model_array(report->model, name, NULL, &shape);
    const double *values =
        rt_model_find(report->model, name, RETINO_FLOAT64, rt_shape_1d(shape.extent[0]));
    rt_mark marks[MOST];
    rt_chart chart = {RT_JOINED_DOTS, values ? RT_MIN(shape.extent[0], MOST) : 0,
                      marks,          "number",
                      title,          .starts_at_zero = true};
    for (int i = 0; i < chart.count; i++)
        marks[i] = (rt_mark){i + 1, values[i], 1, rt_key_color(&report->palette, 0)};
    rt_draw_chart(&report->canvas, &chart, (rt_box){left, 0, RT_FIGURE_WIDTH / 2.0, 260});
}

void rt_draw_spectrum(rt_report *report) {
    if (!retino_model_array(report->model, "eigenvalues", NULL, NULL) ||
        !rt_wants_figure(report, "spectrum"))
        return;
    rt_begin_figure(report, RT_FIGURE_WIDTH, 260, 0);
    chart_list(report, "eigenvalues", "eigenvalue", 0);
    chart_list(report, "eigenvalue_ratios", "ratio to the next", RT_FIGURE_WIDTH / 2.0);
    rt_end_figure(report, "Eigenvalues",
                  "Data of d dimensions has d large eigenvalues, so the ratio peaks at d. A fold, "
                  "as mirror symmetry makes, adds one.",
                  NULL);
}
