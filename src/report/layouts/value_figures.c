/* A value for each column, drawn on a layout: class means, saliency, or the caller's own. */
#include "core/types.h"
#include "report/drawing/classes.h"
#include "report/layouts/layout_view.h"

#include <retino/apply.h>

#include <inttypes.h>
#include <stdlib.h>

#define PANELS_ACROSS 4
#define PANEL_TITLE 36
#define RAMP_ROOM 110
#define TOP_COLUMNS 15
#define LIST_WIDTH 230

/* Most values then use the ramp, whatever the few largest are. */
static double usual_reach(const rt_layout_view *view) {
    double squares = 0, count = 0, largest = 0;
    for (int known = 0; known < view->rows.class_count; known++) {
        for (int64_t column = 0; column < view->layout.columns; column++) {
            double value = view->rows.classes[known].values[column];
            squares += isnan(value) ? 0 : value * value;
            count += !isnan(value);
            largest = fmax(largest, fabs(value));
        }
    }
    return fmax(ceil(10 * fmin(3 * sqrt(squares / fmax(count, 1)), largest)) / 10, 0.1);
}

void rt_draw_class_means(const rt_layout_view *view) {
    const rt_layout_rows *rows = &view->rows;
    rt_chart chart = view->chart;
    if (chart.palette.count == 0)
        rt_read_palette(view->report->context, "coolwarm", &chart.palette);
    chart.x_title = chart.y_title = NULL;
    chart.high = usual_reach(view);
    chart.low = -chart.high;
    rt_chart ramp = chart;
    ramp.legend = "standard deviations";
    int across = RT_MIN(rows->class_count, PANELS_ACROSS);
    double width = (double)(RT_FIGURE_WIDTH - RAMP_ROOM) / RT_MAX(across, 2);
    double pitch = rt_chart_height(&chart, width - 4) + PANEL_TITLE;
    double height = fmax((double)rt_ceil_div(rows->class_count, across) * pitch,
                         PANEL_TITLE + rt_chart_least_height(&ramp));
    rt_canvas *canvas = rt_begin_figure(view->report, across * width + RAMP_ROOM, height,
                                        rows->class_count * chart.count);
    for (int known = 0; known < rows->class_count; known++) {
        const struct rt_class_mean *own = &rows->classes[known];
        div_t slot = div(known, across);
        rt_box box = {slot.rem * width, slot.quot * pitch + PANEL_TITLE - 6, width - 4,
                      pitch - PANEL_TITLE};
        for (int64_t column = 0; column < chart.count; column++)
            chart.marks[column].color =
                rt_ramp_color(&chart.palette, 0.5 + own->values[column] / (2 * chart.high));
        rt_draw_chart(canvas, &chart, box);
        rt_text_style style = {12, 0, RT_INK, .letters = 60};
        while (style.letters > 3 && rt_text_width(own->name, style) > box.width - 4) {
            if (style.size > 9)
                style.size--;
            else
                style.letters--;
        }
        rt_draw_text(canvas, box.left + 4, box.top - 12, own->name, style);
        char size[32];
        snprintf(size, sizeof size, "%" PRId64 " row%s", own->rows, rt_plural(own->rows));
        rt_draw_text(canvas, box.left + 4, box.top + 2, size, (rt_text_style){10, 0, RT_FAINT_INK});
    }
    rt_draw_legend(canvas, &ramp, across * width + 12, PANEL_TITLE + 4, height - PANEL_TITLE - 14);
    if (rows->has_more_classes)
        rt_note(view->report->context, RETINO_WARNING,
                "'%.60s' has more than %d values; only the first that come were drawn", rows->label,
                RT_MOST_CLASSES);
    rt_end_figure(view->report, "Class means",
                  "Each class's mean in each column, in standard deviations from the mean of all "
                  "the rows.",
                  NULL);
}

static retino_status average_scores(const rt_layout_view *view, double *mean) {
    retino_status status;
    rt_report *report = view->report;
    retino_source *scores = NULL;
    retino_apply_options options;
    retino_apply_options_init(&options, sizeof options);
    options.scores = true;
    double *row = RT_NEW(report->context, &report->arena, double, view->layout.columns);
    RT_CHECK(report->arena.status);
    RT_TRY(retino_model_apply(report->context, report->model, report->options.saliency, &options,
                              &scores));
    for (rt_block block;;) {
        RT_TRY(rt_source_next(report->context, scores, 1, &block));
        if (block.rows == 0)
            break;
        rt_to_doubles(scores->type, block.data, scores->columns, row);
        for (int64_t column = 0; column < scores->columns; column++)
            mean[column] += (row[column] - mean[column]) / (double)scores->position;
    }
cleanup:
    retino_source_free(scores);
    return status;
}

retino_status rt_draw_saliency(const rt_layout_view *view) {
    rt_report *report = view->report;
    double *mean = RT_NEW(report->context, &report->arena, double, view->layout.columns);
    RT_CHECK(average_scores(view, mean));
    rt_ranked top[TOP_COLUMNS];
    rt_shortlist_clear(top, TOP_COLUMNS);
    for (int32_t column = 0; column < view->layout.columns; column++) {
        mean[column] = isfinite(mean[column]) ? mean[column] : NAN;
        rt_shortlist_offer(top, TOP_COLUMNS, (rt_ranked){-mean[column], column});
    }
    rt_chart chart = view->chart;
    chart.legend = "saliency";
    rt_color_by_value(&chart, mean, 1);
    rt_box box = {0, 0, RT_FIGURE_WIDTH - 100 + rt_chart_extra_width(&chart)};
    box.height = fmax(rt_chart_height(&chart, box.width), 30 + 20 * TOP_COLUMNS);
    rt_canvas *canvas = rt_begin_figure(report, box.width + LIST_WIDTH, box.height, chart.count);
    rt_draw_chart(canvas, &chart, box);
    rt_draw_text(canvas, box.width, 16, "highest", (rt_text_style){13, 0, RT_INK, true});
    for (int rank = TOP_COLUMNS - 1; rank >= 0; rank--) {
        if (top[rank].index == INT32_MAX)
            continue;
        char number[16];
        snprintf(number, sizeof number, "%d", rank + 1);
        rt_number_mark(canvas, &chart, top[rank].index, rank + 1);
        rt_draw_text(canvas, box.width + 16, 38 + 20 * rank, number,
                     (rt_text_style){12, 1, RT_FAINT_INK});
        rt_text_style style = {12, 0, RT_INK, .letters = 40};
        rt_line name = rt_name_column(view, top[rank].index, RT_MOST_LETTERS);
        while (rt_text_width(name.text, style) > LIST_WIDTH - 28)
            style.letters--;
        rt_draw_text(canvas, box.width + 24, 38 + 20 * rank, name.text, style);
    }
    rt_end_figure(report, "Saliency",
                  "The mean of the maps at each column. A coarse map cannot tell a column from its "
                  "neighbours.",
                  &chart);
    return RETINO_OK;
}

retino_status rt_draw_column_labels(const rt_layout_view *view) {
    retino_status status;
    rt_report *report = view->report;
    retino_source *source = report->options.column_labels;
    rt_table table = {0};
    double *values = RT_NEW(report->context, &report->arena, double, view->layout.columns);
    RT_TRY(report->arena.status);
    RT_TRY(rt_table_read(report->context, source, &table));
    if (table.rows != view->layout.columns || source->label_count == 0)
        RT_TRY(RT_FAIL(report->context, RETINO_BAD_INPUT,
                       "colouring the columns takes a label for each of the %" PRId64,
                       view->layout.columns));
    rt_chart chart = view->chart;
    chart.legend = source->label_names[0];
    rt_classes classes;
    RT_TRY(rt_find_classes(report->context, &report->arena, table.labels.data, table.rows,
                           source->label_count, &classes));
    rt_color_by_class(&chart, &classes, values);
    rt_name_marks(rt_begin_chart(report, &chart, RT_FIGURE_WIDTH), &chart,
                  report->model->column_names, 1);
    rt_end_figure(report, "Columns", "Each column, in the colour of its label.", &chart);
cleanup:
    rt_table_free(&table);
    return status;
}
