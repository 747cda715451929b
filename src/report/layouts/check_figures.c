/* A check's faults on the array, and the evidence for its verdict. */
#include "check/findings/faults.h"
#include "core/shape.h"
#include "report/layouts/layout_view.h"

#include <retino/check.h>

#include <math.h>
#include <string.h>

#define PAGE_WIDTH 1120
#define TITLE_HEIGHT 24
#define STRIP_HEIGHT 170
#define SLENDER 4          /* times as long as wide, from which an array is drawn wider */
#define LEAST_DISTANCE 0.5 /* spacings, at which channels that share a place are drawn */

static const char *const panel_titles[] = {"On the map as given", "Once corrected"};

/* A probe is a hundred times as long as it is wide, so it is laid down and drawn wider. */
static retino_status chart_array(const rt_layout_view *view, rt_chart *chart) {
    *chart = view->chart;
    chart->marks = RT_NEW(view->report->context, &view->report->arena, rt_mark, chart->count);
    RT_CHECK(view->report->arena.status);
    memcpy(chart->marks, view->chart.marks, sizeof *chart->marks * (size_t)chart->count);
    double aspect = rt_chart_aspect(chart);
    chart->is_strip = chart->kind != RT_HEXAGONS && fmax(aspect, 1 / aspect) >= SLENDER;
    chart->keeps_aspect = !chart->is_strip;
    if (!chart->is_strip || aspect < 1)
        return RETINO_OK;
    for (rt_mark *mark = chart->marks; mark < chart->marks + chart->count; mark++)
        *mark = (rt_mark){mark->y, mark->x};
    const char *title = chart->x_title;
    chart->x_title = chart->y_title;
    chart->y_title = title;
    return RETINO_OK;
}

static rt_box size_array(const rt_chart *array, double width) {
    return array->is_strip
               ? (rt_box){0, 0, PAGE_WIDTH, fmax(STRIP_HEIGHT, rt_chart_least_height(array))}
               : (rt_box){0, 0, width, rt_chart_height(array, width)};
}

static void style_mark(const rt_chart *array, int64_t column, rt_mark style) {
    rt_mark *mark = &array->marks[column];
    float scale = array->kind != RT_DOTS ? 1 / 1.6F : array->is_strip ? 0.7F : 1;
    *mark = (rt_mark){mark->x, mark->y, scale * style.size, style.color, style.is_hollow};
}

static retino_status draw_faults(const rt_layout_view *view, const rt_chart *array) {
    const retino_model *model = view->report->model;
    bool is_undecided = retino_model_text(model, "doubt");
    rt_chart chart = *array;
    memcpy(chart.keys, rt_fault_keys, sizeof rt_fault_keys);
    memcpy(chart.key_marks, rt_fault_marks, sizeof rt_fault_marks);
    chart.key_count = RT_COUNT_OF(rt_fault_keys);
    if (is_undecided)
        chart.keys[RT_IN_PLACE] = "undecided";
    chart.legend = is_undecided ? "no verdict" : "fault";
    for (int64_t column = 0; column < chart.count; column++)
        style_mark(
            array, column,
            rt_fault_marks[retino_check_is_untested(model, column) ? RT_NOT_TESTED : RT_IN_PLACE]);
    retino_fault fault;
    /* Faults of the hardware come first, and are to show over a move. */
    int64_t count = 0;
    while (retino_fault_at(model, count, &fault, sizeof fault))
        count++;
    while (retino_fault_at(model, --count, &fault, sizeof fault))
        for (int key = 0; key < RT_FAULT_KINDS; key++)
            for (int64_t i = 0; strcmp(rt_fault_keys[key], fault.kind) == 0 && i < fault.count; i++)
                style_mark(array, fault.columns[i], rt_fault_marks[key]);
    rt_box box = size_array(&chart, RT_FIGURE_WIDTH);
    rt_canvas *canvas = rt_begin_figure(view->report, box.width, box.height, chart.count);
    rt_draw_chart(canvas, &chart, box);
    retino_status status = rt_draw_moves(view, canvas, &chart);
    rt_end_figure(view->report, is_undecided ? "The map as given" : "The corrected map",
                  is_undecided ? "Each channel where the map puts it, which may be wrong."
                               : "Each channel where the recording puts it. An arrow leads there "
                                 "from the place that the map gave it.",
                  &chart);
    return status;
}

/* One panel for the map as given and, if it was repaired, one more. */
static int count_panels(const retino_model *model) {
    bool is_repaired = retino_model_number(model, "map_agreement") !=
                       retino_model_number(model, "corrected_agreement");
    return is_repaired ? 2 : 1;
}

static void draw_panel(rt_canvas *canvas, rt_chart *chart, int panel, rt_box box) {
    rt_draw_text(canvas, box.left + (chart->y_title ? 78 : 4), box.top - TITLE_HEIGHT / 2.0,
                 panel_titles[panel], (rt_text_style){14, 0, RT_INK, true});
    rt_draw_chart(canvas, chart, box);
}

static void draw_agreement(const rt_layout_view *view, const rt_chart *array,
                           const double *const *agreements) {
    const retino_model *model = view->report->model;
    int panels = count_panels(model);
    rt_chart chart = *array;
    chart.legend = "agreement";
    chart.high = 1;
    rt_box box = size_array(&chart, panels == 1 ? RT_FIGURE_WIDTH : PAGE_WIDTH / 2.0);
    double across = array->is_strip ? 0 : box.width,
           down = array->is_strip ? TITLE_HEIGHT + box.height : 0;
    rt_canvas *canvas =
        rt_begin_figure(view->report, box.width + (panels - 1) * across,
                        TITLE_HEIGHT + box.height + (panels - 1) * down, panels * chart.count);
    for (int panel = 0; panel < panels; panel++) {
        for (int64_t column = 0; column < chart.count; column++) {
            double agreement = agreements[panel][column];
            style_mark(
                array, column,
                isnan(agreement)
                    ? rt_fault_marks[RT_NOT_TESTED]
                    : (rt_mark){.size = 1.6F, .color = rt_ramp_color(&chart.palette, agreement)});
        }
        draw_panel(canvas, &chart, panel,
                   (rt_box){panel * across, TITLE_HEIGHT + panel * down, box.width, box.height});
    }
    rt_end_figure(view->report, "Each channel's agreement",
                  "How well a channel's strongest correlations match its neighbours. Dark channels "
                  "do not belong among theirs; a block that is moved whole is dark only at its "
                  "seams. Each channel is drawn at its corrected place, and a hollow one "
                  "was not compared.",
                  &chart);
}

/* The pairs that the repair changed come last, so that they lie on top. */
static void mark_pairs(rt_chart *chart, const float *pairs, int panel) {
    rt_mark *mark = chart->marks;
    for (int key = 0; key < 2; key++)
        for (const float *pair = pairs; pair < pairs + RT_PAIR_VALUES * chart->count;
             pair += RT_PAIR_VALUES)
            if ((fabsf(pair[1] - pair[2]) > 0.01F * pair[1]) == key)
                *mark++ = (rt_mark){log10(fmax(pair[1 + panel], LEAST_DISTANCE)), pair[0],
                                    key ? 1.5F : 1.2F, rt_key_color(&chart->palette, key)};
}

static retino_status draw_pairs(rt_report *report, const float *pairs, int64_t count) {
    int panels = count_panels(report->model);
    rt_chart chart = {RT_DOTS,
                      count,
                      RT_NEW(report->context, &report->arena, rt_mark, count),
                      "distance, in spacings",
                      "correlation",
                      .has_logarithmic_x = true,
                      .key_count = 2,
                      .keys = {"as far as before", "nearer or further"},
                      .key_marks = {{.size = 1, .color = rt_key_color(&report->palette, 0)},
                                    {.size = 1, .color = rt_key_color(&report->palette, 1)}},
                      .palette = report->palette};
    RT_CHECK(report->arena.status);
    double width = panels == 1 ? RT_FIGURE_WIDTH : 480, legend = panels == 1 ? 0 : 150;
    double height = 380;
    rt_canvas *canvas = rt_begin_figure(report, panels * width + legend, TITLE_HEIGHT + height, 0);
    for (int panel = 0; panel < panels; panel++) {
        chart.legend = panel ? "once corrected" : NULL;
        mark_pairs(&chart, pairs, panel);
        draw_panel(canvas, &chart, panel,
                   (rt_box){panel * width, TITLE_HEIGHT, width + panel * legend, height});
    }
    rt_end_figure(report, "Correlation against distance",
                  "Each dot is a pair of channels, in the view that the check chose. On a right "
                  "map they fall along one band. A wrong one has strong pairs far apart, at the "
                  "upper right, and weak ones side by side, at the lower left.",
                  NULL);
    return RETINO_OK;
}

retino_status rt_draw_check(const rt_layout_view *view) {
    rt_report *report = view->report;
    const retino_model *model = report->model;
    retino_shape list = rt_shape_1d(view->layout.columns), shape = {0};
    const double *agreements[] = {
        rt_model_find(model, "map_agreements", RETINO_FLOAT64, list),
        rt_model_find(model, "corrected_agreements", RETINO_FLOAT64, list)};
    retino_model_array(model, "pairs", NULL, &shape);
    const float *pairs =
        rt_model_find(model, "pairs", RETINO_FLOAT32, rt_shape_2d(shape.extent[0], RT_PAIR_VALUES));
    bool was_compared = !isnan(retino_model_number(model, "map_agreement"));
    rt_chart array;
    RT_CHECK(chart_array(view, &array));
    if (rt_wants_figure(report, "faults"))
        RT_CHECK(draw_faults(view, &array));
    rt_draw_timeline(view);
    if (was_compared && agreements[0] && agreements[1] && rt_wants_figure(report, "agreement"))
        draw_agreement(view, &array, agreements);
    if (was_compared && pairs && rt_wants_figure(report, "distance"))
        RT_CHECK(draw_pairs(report, pairs, shape.extent[0]));
    return RETINO_OK;
}
