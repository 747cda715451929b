/* A self-organising map's units, U-matrix, hits and component planes. */
#include "core/labels.h"
#include "core/shape.h"
#include "numeric/ranking.h"
#include "platform/text.h"
#include "report/figures.h"
#include "som/targets.h"
#include "som/training.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMED_ROWS 10000
#define MOST_PLANES 24
#define PLANES_ACROSS 4
#define NO_ROWS 0xF1F1F1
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
    int32_t *repeats; /* of each name in its unit, where it stands once */
    int64_t label;    /* the input's that names the rows */
    const char *label_name;
    rt_unit_targets targets;
} map_view;

static void add_named_rows(map_view *view, const rt_block *block, int64_t label_count) {
    const double *unit = block->data;
    for (int64_t row = 0; row < block->rows && view->named < MOST_NAMED_ROWS; row++, unit += 3) {
        if (!(unit[0] >= 0 && unit[0] < (double)view->map.height && unit[1] >= 0 &&
              unit[1] < (double)view->map.width))
            continue;
        int32_t *link = &view->first[(int64_t)unit[0] * view->map.width + (int64_t)unit[1]];
        const char *name = block->labels[row * label_count + view->label];
        while (*link && strcmp(view->names[*link], name) != 0)
            link = &view->next[*link];
        if (!*link) {
            const char *copy = rt_copy_text(view->report->context, &view->report->arena, name);
            view->names[ *link = ++view->named] = copy ? copy : "";
        }
        view->repeats[*link]++;
    }
}

static retino_status choose_label(map_view *view, const retino_source *units) {
    const char *wanted = view->report->options.color;
    int64_t count = units ? units->label_count : 0;
    int64_t label = 0;
    while (wanted && label < count && strcmp(units->label_names[label], wanted) != 0)
        label++;
    if (wanted && label == count)
        return RT_FAIL(view->report->context, RETINO_BAD_OPTION,
                       "--color: there is no label column '%s'; give the table as --data, with "
                       "--label '%s'",
                       wanted, wanted);
    view->label = label;
    if (label < count)
        view->label_name =
            rt_copy_text(view->report->context, &view->report->arena, units->label_names[label]);
    return view->report->arena.status;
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
        RT_TRY(rt_assign_units(report->context, report->model, report->options.data, RT_UNIT_ALONE,
                               &units));
    } else if (kept) {
        RT_TRY(retino_source_from_memory(report->context, kept, RETINO_FLOAT64, shape.extent[0], 3,
                                         &units));
        RT_TRY(rt_model_labels(report->context, report->model, units, &units->labels));
    }
    RT_TRY(choose_label(view, units));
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

static rt_line name_with_count(const map_view *view, int32_t named, int letters) {
    char count[16] = "";
    if (view->repeats[named] > 1)
        snprintf(count, sizeof count, " ×%d", view->repeats[named]);
    rt_line line = rt_tidy_text(view->names[named], RT_MAX(letters - (int)strlen(count), 2));
    size_t used = strlen(line.text);
    snprintf(line.text + used, sizeof line.text - used, "%s", count);
    return line;
}

static void describe_unit(const void *self, int64_t unit, rt_item *item) {
    const map_view *view = self;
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
                     line == room - 1 && count > room
                         ? more
                         : name_with_count(view, named, style.letters).text,
                     style);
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

/* Colours each unit by a name of its own, or grey for NULL. With `shares`, of the rows that have
 * that name, a mixed unit is drawn smaller. */
static void draw_by_name(map_view *view, const char **names, const double *shares,
                         const char *legend, const char *title, const char *caption) {
    rt_chart chart = view->chart;
    chart.legend = legend;
    rt_list_keys(&chart, names, chart.count, 1);
    for (int64_t unit = 0; unit < chart.count; unit++) {
        chart.marks[unit].color =
            names[unit] ? rt_key_color(&chart.palette, rt_find_key(&chart, names[unit])) : NO_ROWS;
        chart.marks[unit].size = shares && names[unit] ? (float)sqrt(shares[unit]) : 1;
    }
    rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(view->report, title, caption, &chart);
    for (int64_t unit = 0; unit < chart.count; unit++)
        chart.marks[unit].size = 1;
}

/* Names that mostly repeat are classes. */
static bool are_classes(const map_view *view) {
    rt_chart chart = {0};
    int64_t rows = 0;
    for (int32_t named = 1; named <= view->named; named++) {
        rows += view->repeats[named];
        if (chart.key_count <= RT_KEY_COLORS &&
            rt_find_key(&chart, view->names[named]) == chart.key_count)
            chart.keys[chart.key_count++] = view->names[named];
    }
    return rows > 0 && (2 * (int64_t)view->named <= rows ||
                        (chart.key_count <= RT_KEY_COLORS && 2 * chart.key_count <= rows));
}

/* Of the named rows where they are classes, or else those that the model predicts. */
static retino_status draw_classes(map_view *view, bool of_named_rows) {
    rt_report *report = view->report;
    const rt_unit_targets *targets = &view->targets;
    const char **names = RT_NEW(report->context, &report->arena, const char *, view->map.units);
    double *shares = RT_NEW(report->context, &report->arena, double, view->map.units);
    RT_CHECK(report->arena.status);
    for (int64_t unit = 0; unit < view->map.units; unit++) {
        double all = 0;
        for (int32_t named = view->first[unit]; of_named_rows && named; named = view->next[named]) {
            all += view->repeats[named];
            names[unit] = view->repeats[named] > shares[unit] ? view->names[named] : names[unit];
            shares[unit] = fmax(shares[unit], view->repeats[named]);
        }
        shares[unit] /= fmax(all, 1);
        if (!of_named_rows && view->hits[unit] > 0) {
            int64_t likeliest = rt_likeliest_class(targets, unit);
            names[unit] = targets->names[likeliest];
            shares[unit] = fmin(fmax(targets->values[unit * targets->width + likeliest], 0), 1);
        }
    }
    draw_by_name(
        view, names, shares, of_named_rows ? view->label_name : targets->title, "Classes",
        "Each unit has the colour of its commonest class, over as much of its area as that "
        "class has of its rows. Pale units win no row.");
    return RETINO_OK;
}

static retino_status draw_clusters(map_view *view) {
    rt_report *report = view->report;
    const char **names = RT_NEW(report->context, &report->arena, const char *, view->map.units);
    char(*texts)[12] =
        rt_allocate(report->context, &report->arena, view->map.units, 1, sizeof *texts);
    RT_CHECK(report->arena.status);
    for (int64_t unit = 0; unit < view->map.units; unit++) {
        snprintf(texts[unit], sizeof *texts, "%d", view->targets.clusters[unit]);
        names[unit] = texts[unit];
    }
    draw_by_name(view, names, NULL, "cluster", "Clusters",
                 "Groups of like units, by Ward's method.");
    return RETINO_OK;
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
                  count < map->columns ? "The columns that vary most, each over its own range."
                                       : "Each column, over its own range.",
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
                             .runs_down = true,
                             .palette = report->palette};
    view->values = RT_NEW(context, &report->arena, double, map->units);
    view->first = RT_NEW(context, &report->arena, int32_t, map->units);
    view->next = RT_NEW(context, &report->arena, int32_t, MOST_NAMED_ROWS + 1);
    view->repeats = RT_NEW(context, &report->arena, int32_t, MOST_NAMED_ROWS + 1);
    view->names = RT_NEW(context, &report->arena, const char *, MOST_NAMED_ROWS + 1);
    RT_CHECK(report->arena.status);
    for (int64_t unit = 0; unit < map->units; unit++) {
        rt_unit_place(map, unit, &view->chart.marks[unit].x, &view->chart.marks[unit].y);
        view->chart.marks[unit].size = 1;
        view->values[unit] = view->hits[unit] > 0 ? (double)view->hits[unit] : NAN;
    }
    RT_CHECK(rt_open_unit_targets(context, &report->arena, report->model, map, &view->targets));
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
    bool has_named_classes = are_classes(&view), predicts = view.targets.title;
    bool is_of_named_rows = has_named_classes && (!predicts || report->options.color);
    if ((has_named_classes || predicts) && rt_wants_figure(report, "classes"))
        RT_CHECK(draw_classes(&view, is_of_named_rows));
    if (view.targets.clusters && rt_wants_figure(report, "clusters"))
        RT_CHECK(draw_clusters(&view));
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
