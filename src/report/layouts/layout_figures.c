/* Where a layout puts its columns, and how sure it is. */
#include "core/memory.h"
#include "core/shape.h"
#include "io/places/truth.h"
#include "manifold/space.h"
#include "report/frame/explorer.h"
#include "report/frame/kinds.h"
#include "report/layouts/layout_view.h"

#include <retino/check.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define DOME_DEPTH 0.6 /* of its radius, by which a site may lie off a dome */

static void describe_column(const void *self, int64_t column, rt_item *item) {
    const rt_layout_view *view = self;
    const rt_layout *layout = &view->layout;
    snprintf(item->name, sizeof item->name, "%s",
             rt_name_column(view, column, RT_MOST_LETTERS).text);
    int used = 0;
    const int32_t *cell = layout->cells + column * layout->axes;
    for (int axis = 0; cell[0] >= 0 && axis < RT_MIN(layout->axes, RT_LATTICE_AXES); axis++)
        used += snprintf(item->detail + used, sizeof item->detail - used, "%s%d",
                         axis ? ", " : "cell ", cell[axis]);
    if (layout->channel)
        used += snprintf(item->detail + used, sizeof item->detail - used, "; channel %d",
                         layout->channel[column]);
    if (layout->site && layout->site[column] >= 0)
        used += snprintf(item->detail + used, sizeof item->detail - used, "; site %d",
                         layout->site[column]);
    if (layout->modules.count && layout->modules.module[column] >= 0)
        used += snprintf(item->detail + used, sizeof item->detail - used, "; module %d",
                         layout->modules.module[column]);
    if (view->faults)
        snprintf(item->detail + used, sizeof item->detail - used, "%s%s", used ? "; " : "",
                 view->faults[column]                                    ? view->faults[column]
                 : retino_check_is_untested(view->report->model, column) ? "not tested"
                                                                         : "in place");
    else if (layout->status[column] != RETINO_COLUMN_OK)
        snprintf(item->detail + used, sizeof item->detail - used, "%s%s", used ? "; " : "",
                 retino_column_status_name(layout->status[column]));
    else if (!isnan(layout->agreement) && !view->is_arrangement)
        snprintf(item->detail + used, sizeof item->detail - used, "; confidence %.2f",
                 layout->confidence[column]);
}

/* The layers of a volume lie side by side, like lines of text. */
static rt_mark mark_cell(const rt_layout *layout, const int32_t *cell) {
    int axes = layout->axes;
    const int64_t *extent = layout->shape.extent;
    rt_mark mark = {cell[axes - 1], axes > 1 ? cell[axes - 2] : 0, 1};
    if (axes == 2) {
        double place[] = {cell[0], cell[1]};
        rt_place_cell(layout->lattice, axes, place);
        return (rt_mark){place[1], place[0], 1};
    }
    int64_t layer = 0, layers = 1;
    for (int axis = 0; axis < axes - 2; axis++) {
        layer = layer * extent[axis] + cell[axis];
        layers *= extent[axis];
    }
    if (layers > 1) {
        lldiv_t slot = lldiv(layer, (int64_t)ceil(sqrt((double)layers)));
        mark.x += (double)(slot.rem * (extent[axes - 1] + 1));
        mark.y += (double)(slot.quot * (extent[axes - 2] + 1));
    }
    return mark;
}

/* Seen from above, a helmet's rim hides itself. So sites go by their angle from a dome's top. */
static void unfold_dome(const rt_layout *layout, rt_chart *chart) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int64_t i = 0; i < 3 * layout->columns; i++) {
        low[i % 3] = fmin(low[i % 3], layout->positions[i]);
        high[i % 3] = fmax(high[i % 3], layout->positions[i]);
    }
    double radius = (high[1] - low[1] + high[2] - low[2]) / 4;
    double centre[] = {high[0] - radius, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2};
    for (const double *at = layout->positions; at < layout->positions + 3 * layout->columns;
         at += 3)
        if (fabs(sqrt(rt_squared_gap(at, centre, 3)) - radius) > DOME_DEPTH * radius)
            return;
    for (int64_t column = 0; column < layout->columns; column++) {
        const double *at = layout->positions + 3 * column;
        double x = at[2] - centre[2], y = at[1] - centre[1];
        double angle = atan2(hypot(x, y), at[0] - centre[0]), turn = atan2(y, x);
        chart->marks[column] = (rt_mark){angle * cos(turn), angle * sin(turn), 1};
    }
    chart->x_title = chart->y_title = NULL;
}

static void place_marks(rt_layout_view *view, bool parts_channels) {
    const rt_layout *layout = &view->layout;
    rt_chart *chart = &view->chart;
    int axes = layout->axes;
    /* The cells of scattered sites serve only to draw images. */
    bool has_cells = layout->cell_use != RT_NEAREST_CELLS &&
                     (!layout->site || layout->structure.kind == RT_GRID);
    chart->kind = !has_cells ? RT_DOTS : layout->lattice->stagger > 0 ? RT_HEXAGONS : RT_SQUARES;
    chart->keeps_aspect = true;
    chart->runs_down = has_cells && !layout->site;
    view->mark_size =
        has_cells && layout->channels > 1 ? 0.9F / (float)ceil(sqrt(layout->channels)) : 1;
    chart->x_title = !has_cells ? "x" : axes > 2 ? NULL : "col";
    chart->y_title = axes == 1 ? NULL : !has_cells ? "y" : axes > 2 ? NULL : "row";
    for (int64_t column = 0; column < layout->columns; column++) {
        const double *position = layout->positions + column * axes;
        chart->marks[column] =
            has_cells ? mark_cell(layout, layout->cells + column * axes)
                      : (rt_mark){position[axes - 1], axes > 1 ? position[axes - 2] : 0, 1};
        chart->marks[column].size = view->mark_size;
        /* A cell's channels share it, in reading order. */
        if (has_cells && layout->channel && parts_channels) {
            div_t slot = div(layout->channel[column], (int)ceil(sqrt(layout->channels)));
            chart->marks[column].x += (slot.rem + 0.5) * view->mark_size - 0.45;
            chart->marks[column].y += (slot.quot + 0.5) * view->mark_size - 0.45;
        }
    }
    if (!has_cells && layout->site && axes == 3)
        unfold_dome(layout, chart);
}

static void draw_positions(rt_layout_view *view, double *values) {
    const rt_layout *layout = &view->layout;
    rt_chart chart = view->chart;
    int axes = view->truth_axes;
    const char *caption = "Colour shows each column's place in the input, so a table that was "
                          "already in order looks smooth.";
    if (view->truth && axes > 1) {
        rt_color_by_value(&chart, view->truth + axes - 2, axes);
        for (int64_t i = 0; i < chart.count; i++) {
            double share = fmax((view->truth[i * axes + axes - 2] - chart.low) /
                                    fmax(chart.high - chart.low, 1e-300),
                                0);
            chart.marks[i].size =
                view->mark_size *
                (float)(chart.kind == RT_DOTS ? 0.45 + 1.1 * share : 0.4 + 0.55 * share);
        }
    }
    if (view->truth)
        caption = "Colour shows each column's true x, and size its true y. In a right layout both "
                  "change smoothly.";
    for (int64_t column = 0; column < chart.count; column++) {
        values[column] = view->truth ? view->truth[column * axes + axes - 1] : (double)column;
        values[column] = isnan(layout->positions[column * layout->axes]) ? NAN : values[column];
    }
    chart.legend = view->truth ? "true x" : "column in the input";
    rt_color_by_value(&chart, values, 1);
    rt_canvas *canvas = rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    if (!view->truth)
        rt_name_marks(canvas, &chart, view->report->model->column_names, 1);
    rt_end_figure(view->report,
                  chart.x_title || chart.kind == RT_DOTS ? "Positions"
                                                         : "Positions, layer by layer",
                  caption, &chart);
    for (int64_t column = 0; column < chart.count; column++)
        chart.marks[column].size = view->mark_size;
}

static void draw_confidence(const rt_layout_view *view) {
    const rt_layout *layout = &view->layout;
    rt_chart chart = view->chart;
    chart.legend = "confidence";
    chart.high = 1;
    for (int64_t column = 0; column < chart.count; column++) {
        rt_mark *mark = &chart.marks[column];
        mark->value = isnan(layout->positions[column * layout->axes])
                          ? NAN
                          : (float)layout->confidence[column];
        mark->color = rt_ramp_color(&chart.palette, mark->value);
    }
    rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(
        view->report, "Confidence",
        "How far independent searches bear out each column's place. Grey columns were set aside.",
        &chart);
}

/* Such a figure is the main one where the caller gave what it shows. */
static retino_status draw_given_values(rt_layout_view *view) {
    rt_report *report = view->report;
    const retino_report_options *options = &report->options;
    if (options->color && !options->data)
        return RT_FAIL(report->context, RETINO_BAD_OPTION,
                       "--color names the classes of a layout's rows, so it needs --data");
    if (options->saliency && rt_wants_figure(report, "saliency"))
        RT_CHECK(rt_draw_saliency(view));
    if (options->column_labels && rt_wants_figure(report, "columns"))
        RT_CHECK(rt_draw_column_labels(view));
    return RETINO_OK;
}

static retino_status draw_class_means(rt_layout_view *view) {
    rt_report *report = view->report;
    if (!report->options.data || (!report->options.data->label_count && !report->options.color) ||
        !rt_wants_figure(report, "class-means"))
        return RETINO_OK;
    RT_CHECK(rt_read_layout_rows(view, true));
    if (view->rows.label)
        rt_draw_class_means(view);
    else if (!report->is_page)
        return RT_FAIL(report->context, RETINO_BAD_OPTION,
                       "no label of %s has a few values; name the classes with --color",
                       report->options.data->name);
    return RETINO_OK;
}

/* Positions and confidence say nothing of an arrangement, so it draws them only on request. */
static retino_status draw_figures(rt_layout_view *view, double *values) {
    rt_report *report = view->report;
    const rt_layout *layout = &view->layout;
    bool has_modules = layout->modules.count > 0;
    bool leads_with_modules =
        has_modules && !view->truth && (view->is_arrangement || layout->settings.modules > 0);
    bool has_explorer = report->is_page && report->item_step == 1;
    if (has_explorer && !layout->is_checked_map)
        rt_place_explorer(report, "layout");
    RT_CHECK(draw_given_values(view));
    if (report->options.color)
        RT_CHECK(draw_class_means(view));
    if (layout->is_checked_map)
        RT_CHECK(rt_draw_check(view));
    if (has_explorer && layout->is_checked_map)
        rt_place_explorer(report, "layout");
    if (leads_with_modules && rt_wants_figure(report, "modules"))
        RT_CHECK(rt_draw_modules(view));
    bool is_confetti = view->is_arrangement && leads_with_modules;
    if ((is_confetti ? rt_names_figure : rt_wants_figure)(report, "positions"))
        draw_positions(view, values);
    if (!isnan(layout->agreement) &&
        (view->is_arrangement ? rt_names_figure : rt_wants_figure)(report, "confidence"))
        draw_confidence(view);
    if (has_modules && !leads_with_modules && rt_wants_figure(report, "modules"))
        RT_CHECK(rt_draw_modules(view));
    if (!report->options.color)
        RT_CHECK(draw_class_means(view));
    if (has_modules)
        RT_CHECK(rt_say_modules(view));
    if (report->options.data && rt_wants_figure(report, "samples")) {
        RT_CHECK(view->rows.samples ? RETINO_OK : rt_read_layout_rows(view, false));
        RT_CHECK(rt_draw_samples(view));
    }
    rt_say_set_aside(view);
    if (!(view->is_arrangement && report->is_page))
        rt_draw_spectrum(report);
    if (!has_explorer)
        return RETINO_OK;
    place_marks(view, false);
    return rt_explore_layout(view, values);
}

enum {
    BYTES_PER_COLUMN = 120, /* of the model, and of a column's mark */
    BYTES_PER_PIXEL = 150   /* of the sample rows, as they are read, rebuilt and drawn */
};

retino_status rt_report_layout(rt_report *report) {
    retino_context *context = report->context;
    rt_layout_view view = {report, .truth = report->options.true_places};
    const rt_layout *layout = &view.layout;
    RT_CHECK(rt_layout_open(context, report->model, &view.layout));
    double pixels = (double)rt_shape_size(&layout->shape) * layout->channels;
    RT_CHECK(rt_require_memory(context,
                               BYTES_PER_COLUMN * (double)layout->columns +
                                   (report->options.data ? BYTES_PER_PIXEL * pixels : 0),
                               "a report of this layout", "leave out --data"));
    view.is_arrangement = layout->structure.kind == RT_NO_STRUCTURE && !layout->site &&
                          !layout->is_checked_map && layout->cell_use != RT_NEAREST_CELLS;
    view.truth_axes = layout->axes;
    if (report->options.truth)
        RT_CHECK(rt_read_truth(context, &report->arena, report->options.truth, report->model,
                               &view.truth, &view.truth_axes));
    view.chart.count = layout->columns;
    view.chart.palette = report->palette;
    view.chart.marks = RT_NEW(context, &report->arena, rt_mark, layout->columns);
    double *values = RT_NEW(context, &report->arena, double, layout->columns);
    if (layout->is_checked_map)
        view.faults = RT_NEW(context, &report->arena, const char *, layout->columns);
    RT_CHECK(report->arena.status);
    retino_fault fault;
    for (int64_t i = 0; view.faults && retino_fault_at(report->model, i, &fault, sizeof fault); i++)
        for (const int32_t *own = fault.columns; own < fault.columns + fault.count; own++)
            view.faults[*own] = view.faults[*own] ? view.faults[*own] : fault.kind;
    place_marks(&view, true);
    if (report->is_page)
        rt_say_verdict(&view);
    rt_list_items(report, "column", layout->columns, describe_column, &view);
    return draw_figures(&view, values);
}
