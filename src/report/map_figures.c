/* A self-organising map's units, U-matrix, hits and component planes. */
#include "core/labels.h"
#include "core/shape.h"
#include "numeric/ranking.h"
#include "report/figures.h"
#include "som/training.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED_ROWS 10000
#define MOST_PLANES 24
#define PLANES_ACROSS 4
#define NAME_SIZE 10.0

typedef struct map_view {
    rt_report *report;
    rt_map map;
    const int64_t *hits;
    const double *heights;
    const uint8_t *colors;
    rt_chart chart;
    double *values; /* one per unit */
    /* The named rows of each unit, as a chain of row numbers from 1. */
    const char **names;
    int32_t *first, *next, named;
} map_view;

static void add_named_rows(map_view *view, const rt_block *block, int64_t label_count) {
    const double *unit = block->data;
    for (int64_t row = 0; row < block->rows && view->named < MOST_NAMED_ROWS; row++, unit += 3) {
        if (!(unit[0] >= 0 && unit[0] < (double)view->map.height && unit[1] >= 0 &&
              unit[1] < (double)view->map.width))
            continue;
        int32_t *link = &view->first[(int64_t)unit[0] * view->map.width + (int64_t)unit[1]];
        while (*link)
            link = &view->next[*link];
        *link = ++view->named;
        view->names[*link] = rt_copy_text(view->report->context, &view->report->arena,
                                          block->labels[row * label_count]);
    }
}

static retino_status name_rows(map_view *view) {
    retino_status status = RETINO_OK;
    rt_report *report = view->report;
    retino_source *units = NULL;
    retino_shape shape = {0};
    retino_model_array(report->model, "row_units", NULL, &shape);
    const double *kept =
        rt_model_find(report->model, "row_units", RETINO_FLOAT64, rt_shape_2d(shape.extent[0], 3));
    if (report->options.data) {
        RT_TRY(
            rt_assign_units(report->context, report->model, report->options.data, false, &units));
    } else if (kept) {
        RT_TRY(retino_source_from_memory(report->context, kept, RETINO_FLOAT64, shape.extent[0], 3,
                                         &units));
        RT_TRY(rt_model_labels(report->context, report->model, units, &units->labels));
    }
    for (rt_block block = {.rows = 1};
         units && units->label_count > 0 && block.rows > 0 && view->named < MOST_NAMED_ROWS;) {
        RT_TRY(rt_source_next(report->context, units, MOST_NAMED_ROWS, &block));
        add_named_rows(view, &block, units->label_count);
        RT_TRY(report->arena.status);
    }
cleanup:
    retino_source_free(units);
    return status;
}

static void describe_unit(const void *self, int64_t unit, rt_item *item) {
    const map_view *view = self;
    int64_t row = unit / view->map.width, col = unit % view->map.width;
    for (int32_t named = view->first[unit]; named; named = view->next[named]) {
        size_t used = strlen(item->name);
        rt_line name = rt_tidy_text(view->names[named], 40);
        if (used + strlen(name.text) + 3 < sizeof item->name)
            stpcpy(stpcpy(item->name + used, used ? ", " : ""), name.text);
    }
    snprintf(item->detail, sizeof item->detail, "unit %" PRId64 ", %" PRId64 "; %" PRId64 " hit%s",
             row, col, view->hits[unit], rt_plural(view->hits[unit]));
}

static void write_names(rt_canvas *canvas, const map_view *view, const rt_chart *chart,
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
                     line == room - 1 && count > room ? more : view->names[named], style);
    }
}

static void draw_units(map_view *view) {
    rt_chart chart = view->chart;
    for (int64_t unit = 0; unit < chart.count; unit++) {
        const uint8_t *color = view->colors + 3 * unit;
        chart.marks[unit].color = (uint32_t)(color[0] << 16 | color[1] << 8 | color[2]);
    }
    double width = view->named
                       ? fmin(fmax(88 + 78.0 * (double)view->map.width, RT_FIGURE_WIDTH), 1600)
                       : RT_FIGURE_WIDTH;
    rt_canvas *canvas = rt_begin_chart(view->report, &chart, width);
    for (int64_t unit = 0; unit < chart.count; unit++)
        write_names(canvas, view, &chart, unit);
    rt_end_figure(view->report, "Units",
                  "Like units have like colours. Hover to see all of a unit's rows.", &chart);
}

static void draw_values(map_view *view, const double *values, const char *title, const char *legend,
                        const char *caption) {
    rt_chart chart = view->chart;
    chart.legend = legend;
    rt_color_by_value(&chart, values, 1);
    rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(view->report, title, caption, &chart);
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

static void draw_planes(map_view *view) {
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
                  count < map->columns
                      ? "The columns that vary most, each from its lowest value (dark) to its "
                        "highest (yellow)."
                      : "Each column from its lowest value (dark) to its highest (yellow).",
                  NULL);
}

static retino_status open_view(map_view *view) {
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
                             .runs_down = true};
    view->values = RT_NEW(context, &report->arena, double, map->units);
    view->first = RT_NEW(context, &report->arena, int32_t, map->units);
    view->next = RT_NEW(context, &report->arena, int32_t, MOST_NAMED_ROWS + 1);
    view->names = RT_NEW(context, &report->arena, const char *, MOST_NAMED_ROWS + 1);
    RT_CHECK(report->arena.status);
    for (int64_t unit = 0; unit < map->units; unit++) {
        rt_unit_place(map, unit, &view->chart.marks[unit].x, &view->chart.marks[unit].y);
        view->chart.marks[unit].size = 1;
        view->values[unit] = view->hits[unit] > 0 ? (double)view->hits[unit] : NAN;
    }
    return name_rows(view);
}

retino_status rt_report_map(rt_report *report) {
    map_view view = {report};
    RT_CHECK(open_view(&view));
    rt_say(report, "<h1>A self-organising map</h1>\n<p>The quantisation error is the mean distance "
                   "from a row to its unit. The topographic error is the share of rows whose two "
                   "best units do not touch.</p>\n");
    rt_say_facts(report,
                 (const char *[]){"shape", "Shape", "lattice", "Lattice", "rows", "Rows", "scale",
                                  "Scale", "quantization_error", "Quantisation error",
                                  "topographic_error", "Topographic error", NULL});
    rt_list_items(report, view.named ? "row" : "unit", view.map.units, describe_unit, &view);
    if (view.named && rt_wants_figure(report, "units"))
        draw_units(&view);
    if (rt_wants_figure(report, "u-matrix"))
        draw_values(&view, view.heights, "U-matrix", "distance to neighbours",
                    "Dark basins are clusters, and light ridges part them.");
    if (!view.named && rt_wants_figure(report, "units"))
        draw_units(&view);
    if (rt_wants_figure(report, "hits"))
        draw_values(&view, view.values, "Hits", "rows",
                    "The rows that each unit wins. Grey units win none.");
    if (rt_wants_figure(report, "planes"))
        draw_planes(&view);
    return RETINO_OK;
}
