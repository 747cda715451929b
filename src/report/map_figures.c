/* A self-organising map's units, U-matrix, hits and component planes. */
#include "core/shape.h"
#include "numeric/ranking.h"
#include "platform/text.h"
#include "report/frame/kinds.h"
#include "report/map_view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_PLANES 24
#define PLANES_ACROSS 4
#define NO_ROWS 0xF1F1F1
#define NAME_SIZE 10.0

static rt_line name_with_count(const rt_map_view *view, int32_t named, int letters) {
    char count[16] = "";
    if (view->repeats[named] > 1)
        snprintf(count, sizeof count, " ×%d", view->repeats[named]);
    rt_line line = rt_tidy_text(view->names[named], RT_MAX(letters - (int)strlen(count), 2));
    size_t used = strlen(line.text);
    snprintf(line.text + used, sizeof line.text - used, "%s", count);
    return line;
}

static void describe_unit(const void *self, int64_t unit, rt_item *item) {
    const rt_map_view *view = self;
    int64_t row = unit / view->map.width, col = unit % view->map.width;
    for (int32_t named = view->first[unit]; named; named = view->next[named]) {
        size_t used = strlen(item->name);
        rt_line name = name_with_count(view, named, 40);
        if (used + strlen(name.text) + 3 < sizeof item->name)
            rt_put_text(rt_put_text(item->name + used, used ? ", " : ""), name.text);
    }
    snprintf(item->detail, sizeof item->detail, "unit %" PRId64 ", %" PRId64 "; %" PRId64 " hit%s",
             row, col, view->hits[unit], rt_plural(view->hits[unit]));
}

static void write_names(rt_canvas *canvas, const rt_map_view *view, const rt_chart *chart,
                        int64_t unit) {
    int count = 0,
        room = (int)(chart->scale[0] * (view->map.is_hex ? 0.75 : 0.95) / (NAME_SIZE + 1));
    for (int32_t named = view->first[unit]; named; named = view->next[named])
        count++;
    int lines = RT_MIN(count, room), named = view->first[unit];
    rt_text_style style = {NAME_SIZE, 0.5, rt_ink_on(chart->marks[unit].color),
                           .letters = (int)(chart->scale[0] / 6) - 1};
    for (int line = 0; room > 1 && line < lines; line++, named = view->next[named]) {
        char more[32];
        snprintf(more, sizeof more, "+%d more", count - line);
        rt_draw_text(canvas, rt_chart_x(chart, unit),
                     rt_chart_y(chart, unit) + (line - (lines - 1) / 2.0) * (NAME_SIZE + 1),
                     line == room - 1 && count > room
                         ? more
                         : name_with_count(view, named, style.letters).text,
                     style);
    }
}

static void draw_units(rt_map_view *view) {
    rt_chart chart = view->chart;
    rt_color_units(view);
    double width = view->named
                       ? fmin(fmax(88 + 78.0 * (double)view->map.width, RT_FIGURE_WIDTH), 1600)
                       : RT_FIGURE_WIDTH;
    rt_canvas *canvas = rt_begin_chart(view->report, &chart, width);
    for (int64_t unit = 0; unit < chart.count; unit++)
        write_names(canvas, view, &chart, unit);
    rt_end_figure(view->report, "Units",
                  "Like units have like colours. Hover to see all of a unit's rows.", &chart);
}

/* Colours each unit by its class, or grey for -1. With `shares`, of the rows that have that class,
 * a mixed unit is drawn smaller. */
static void draw_by_class(rt_map_view *view, const rt_classes *classes, const int32_t *own,
                          const double *shares, const char *legend, const char *title,
                          const char *caption) {
    rt_chart chart = view->chart;
    chart.legend = classes->count ? legend : NULL;
    rt_list_keys(&chart, classes);
    for (int64_t unit = 0; unit < chart.count; unit++) {
        chart.marks[unit].color =
            own[unit] >= 0 ? rt_class_color(&chart.palette, classes, own[unit]) : NO_ROWS;
        chart.marks[unit].size = shares && own[unit] >= 0 ? (float)sqrt(shares[unit]) : 1;
    }
    rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(view->report, title, caption, &chart);
    for (int64_t unit = 0; unit < chart.count; unit++)
        chart.marks[unit].size = 1;
}

static retino_status draw_classes(rt_map_view *view, bool of_named_rows) {
    rt_unit_classes found;
    RT_CHECK(rt_classify_units(view, of_named_rows, &found));
    draw_by_class(
        view, &found.classes, found.own, found.shares,
        of_named_rows ? view->label_name : view->targets.title, "Classes",
        "Each unit has the colour of its commonest class, over as much of its area as that "
        "class has of its rows. Pale units win no row.");
    return RETINO_OK;
}

static retino_status draw_clusters(rt_map_view *view) {
    rt_classes clusters;
    RT_CHECK(rt_number_classes(view->report->context, &view->report->arena, view->targets.clusters,
                               view->map.units, &clusters));
    draw_by_class(view, &clusters, clusters.of_text, NULL, "cluster", "Clusters",
                  "Groups of like units, by Ward's method.");
    return RETINO_OK;
}

static void draw_values(rt_map_view *view, const double *values, const char *title,
                        const char *legend, const char *caption) {
    rt_chart chart = view->chart;
    chart.legend = legend;
    rt_color_by_value(&chart, values, 1);
    rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(view->report, title, caption, &chart);
}

/* A column that --color names, or the mean of a label of numbers. */
static retino_status draw_measure(rt_map_view *view, const rt_classes *label) {
    rt_report *report = view->report;
    double *means = RT_NEW(report->context, &report->arena, double, view->map.units),
           *counts = RT_NEW(report->context, &report->arena, double, view->map.units);
    RT_CHECK(report->arena.status);
    for (int64_t row = 0; view->color_column < 0 && row < view->rows.rows; row++) {
        int32_t unit = rt_unit_of_row(view, (const double *)view->rows.values.data + 3 * row);
        if (unit >= 0 && !isnan(rt_class_number(label, row)))
            means[unit] += (rt_class_number(label, row) - means[unit]) / ++counts[unit];
    }
    for (int64_t unit = 0; unit < view->map.units; unit++)
        means[unit] = view->color_column >= 0
                          ? view->map.codebook[unit * view->map.columns + view->color_column]
                      : counts[unit] > 0 ? means[unit]
                                         : NAN;
    draw_values(view, means, "Values", report->options.color,
                "What is typical of each unit's rows.");
    return RETINO_OK;
}

/* Of many columns, those that vary most across the map. */
static int64_t choose_planes(const rt_map *map, rt_ranked *planes) {
    int64_t count = RT_MIN(map->columns, MOST_PLANES);
    rt_shortlist_clear(planes, count);
    for (int32_t column = 0; column < map->columns; column++) {
        double spread = 0;
        for (int64_t unit = 0; map->columns > count && unit < map->units; unit++)
            spread +=
                pow(rt_working_value(map, column, map->codebook[unit * map->columns + column]), 2);
        rt_shortlist_offer(planes, count, (rt_ranked){-spread, column});
    }
    return count;
}

static void draw_planes(rt_map_view *view) {
    const rt_map *map = &view->map;
    rt_ranked planes[MOST_PLANES];
    int64_t count = choose_planes(map, planes);
    rt_chart chart = view->chart;
    chart.x_title = chart.y_title = NULL;
    double width = (double)RT_FIGURE_WIDTH / PLANES_ACROSS,
           height = rt_chart_height(&chart, width - 12);
    rt_canvas *canvas = rt_begin_figure(view->report, RT_FIGURE_WIDTH,
                                        (double)rt_ceil_div(count, PLANES_ACROSS) * (height + 40),
                                        count * map->units);
    for (int i = 0; i < count; i++) {
        div_t slot = div(i, PLANES_ACROSS);
        rt_box box = {slot.rem * width, slot.quot * (height + 40) + 26, width - 12, height};
        const char *name = retino_model_column_name(view->report->model, planes[i].index);
        char text[64];
        rt_color_by_value(&chart, map->codebook + planes[i].index, map->columns);
        rt_draw_chart(canvas, &chart, box);
        snprintf(text, sizeof text, "column %d", planes[i].index);
        rt_draw_text(canvas, box.left + 4, box.top - 16, name ? name : text,
                     (rt_text_style){13, 0, RT_INK, .letters = 24});
        snprintf(text, sizeof text, "%.4g to %.4g", chart.low, chart.high);
        rt_draw_text(canvas, box.left + 4, box.top, text, (rt_text_style){11, 0, RT_FAINT_INK});
    }
    rt_end_figure(view->report, "Component planes",
                  count < map->columns ? "The columns that vary most, each over its own range."
                                       : "Each column, over its own range.",
                  NULL);
}

static retino_status open_view(rt_map_view *view) {
    rt_report *report = view->report;
    retino_context *context = report->context;
    const rt_map *map = &view->map;
    RT_CHECK(rt_map_open(context, report->model, &view->map));
    retino_shape shape = rt_shape_2d(map->height, map->width);
    view->hits = rt_model_find(report->model, "hits", RETINO_INT64, shape);
    view->heights = rt_model_find(report->model, "u_matrix", RETINO_FLOAT64, shape);
    view->colors = rt_model_find(report->model, "colors", RETINO_UINT8,
                                 (retino_shape){3, {map->height, map->width, 3}});
    if (!view->hits || !view->heights || !view->colors)
        return rt_refuse_model(context);
    view->chart = (rt_chart){map->is_hex ? RT_HEXAGONS : RT_SQUARES,
                             map->units,
                             RT_NEW(context, &report->arena, rt_mark, map->units),
                             "col",
                             map->height > 1 ? "row" : NULL,
                             .keeps_aspect = true,
                             .runs_down = true,
                             .palette = report->palette};
    view->values = RT_NEW(context, &report->arena, double, map->units);
    RT_CHECK(report->arena.status);
    for (int64_t unit = 0; unit < map->units; unit++) {
        rt_unit_place(map, unit, &view->chart.marks[unit].x, &view->chart.marks[unit].y);
        view->chart.marks[unit].size = 1;
        view->values[unit] = view->hits[unit] > 0 ? (double)view->hits[unit] : NAN;
    }
    RT_CHECK(rt_open_unit_targets(context, &report->arena, report->model, map, &view->targets));
    return rt_read_map_rows(view);
}

static retino_status draw_figures(rt_map_view *view) {
    rt_report *report = view->report;
    rt_classes label = {0};
    if (view->label_name)
        RT_CHECK(rt_find_classes(report->context, &report->arena,
                                 (const char **)view->rows.labels.data + view->label,
                                 view->rows.rows, view->assigned->label_count, &label));
    bool is_label_named = report->options.color && view->color_column < 0,
         predicts = view->targets.title;
    if ((view->color_column >= 0 || (is_label_named && label.are_measures)) &&
        rt_wants_figure(report, "values"))
        RT_CHECK(draw_measure(view, &label));
    bool has_classes = !label.are_measures && label.count > 0 && 2 * label.count <= view->rows.rows;
    if ((has_classes || predicts) && rt_wants_figure(report, "classes"))
        RT_CHECK(draw_classes(view, has_classes && (!predicts || is_label_named)));
    if (view->targets.clusters && rt_wants_figure(report, "clusters"))
        RT_CHECK(draw_clusters(view));
    if (view->named && rt_wants_figure(report, "units"))
        draw_units(view);
    if (rt_wants_figure(report, "u-matrix"))
        draw_values(view, view->heights, "U-matrix", "distance to neighbours",
                    "Dark basins are clusters, and light ridges part them.");
    if (!view->named && rt_wants_figure(report, "units"))
        draw_units(view);
    if (rt_wants_figure(report, "hits"))
        draw_values(view, view->values, "Hits", "rows",
                    "The rows that each unit wins. Grey units win none.");
    if (rt_wants_figure(report, "planes"))
        draw_planes(view);
    return RETINO_OK;
}

retino_status rt_report_map(rt_report *report) {
    retino_status status;
    rt_map_view view = {report};
    RT_TRY(open_view(&view));
    rt_say(report, "<h1>A self-organising map</h1>\n<p>The quantisation error is the mean distance "
                   "from a row to its unit. The topographic error is the share of rows whose two "
                   "best units do not touch.</p>\n");
    rt_say_facts(report,
                 (const char *[]){"shape", "Shape", "lattice", "Lattice", "rows", "Rows", "scale",
                                  "Scale", "quantization_error", "Quantisation error",
                                  "topographic_error", "Topographic error", NULL});
    rt_list_items(report, view.named ? "row" : "unit", view.map.units, describe_unit, &view);
    bool has_explorer = report->is_page && report->item_step == 1;
    if (has_explorer)
        rt_place_explorer(report, "map");
    RT_TRY(draw_figures(&view));
    if (has_explorer)
        status = rt_explore_map(&view);
cleanup:
    rt_table_free(&view.rows);
    retino_source_free(view.assigned);
    return status;
}
