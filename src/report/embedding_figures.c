/* An embedding's scatter, thumbnails and Shepard plot. */
#include "core/matching/row_names.h"
#include "core/shape.h"
#include "core/types.h"
#include "manifold/embedding/embedding_model.h"
#include "manifold/methods/methods.h"
#include "report/frame/explorer.h"
#include "report/frame/kinds.h"

#include <inttypes.h>
#include <string.h>

#define THUMBNAIL 40
#define MOST_SLOTS 24 /* of thumbnails, along each side */

typedef struct embedding_view {
    rt_report *report;
    rt_embedding_model model;
    rt_table data;
    const retino_source *labelled;
    const char *const *labels; /* rows x the labelled source's label_count */
    int64_t label_count, name_label, color_label;
    rt_classes classes;      /* of the label that colours */
    rt_page_values parts[2]; /* the columns that were fitted, and those of the data */
    int part_count;
    const void *rows;
    retino_type row_type;
    retino_shape row_shape;
    rt_chart chart;
} embedding_view;

static retino_status choose_labels(embedding_view *view) {
    rt_report *report = view->report;
    const char *wanted = report->options.color;
    int64_t most = 0;
    view->name_label = view->color_label = -1;
    for (int64_t label = 0; label < view->label_count; label++) {
        rt_arena arena = {0};
        rt_classes own;
        retino_status status = rt_find_classes(report->context, &arena, view->labels + label,
                                               view->model.rows, view->label_count, &own);
        if (view->color_label < 0 &&
            (wanted ? strcmp(wanted, view->labelled->label_names[label]) == 0 : own.are_groups)) {
            view->color_label = label;
            view->classes = own;
            rt_arena_adopt(&report->arena, &arena);
        }
        if (!own.are_groups && (!own.are_measures || (label == 0 && !wanted)) && own.count > most) {
            view->name_label = label;
            most = own.count;
        }
        rt_arena_free(&arena);
        RT_CHECK(status);
    }
    return RETINO_OK;
}

/* False if no column has that name. */
static bool read_column(const embedding_view *view, const char *name, double *values) {
    for (const rt_page_values *part = view->parts; part < view->parts + view->part_count; part++) {
        int64_t column = rt_find_column(part->names, part->columns, name);
        for (int64_t row = 0; column >= 0 && row < part->rows; row++)
            values[row] = rt_page_value(part, row, column);
        if (column >= 0)
            return true;
    }
    return false;
}

static retino_status color_rows(embedding_view *view, double *values) {
    const char *wanted = view->report->options.color;
    RT_CHECK(choose_labels(view));
    if (view->color_label >= 0) {
        view->chart.legend = view->labelled->label_names[view->color_label];
        rt_color_by_class(&view->chart, &view->classes, values);
    } else if (wanted) {
        if (!read_column(view, wanted, values))
            return rt_refuse_color(view->report);
        view->chart.legend = wanted;
        rt_color_by_value(&view->chart, values, 1);
    }
    return RETINO_OK;
}

static void give_to_explorer(embedding_view *view, const float *scores, double *values) {
    rt_report *report = view->report;
    const char *wanted = report->options.color;
    int64_t rows = view->model.rows, step = report->item_step;
    rt_give_marks(report, &view->chart, false);
    if (view->color_label >= 0)
        rt_give_classes(report, "label", view->chart.legend, &view->classes, rows, step);
    else if (wanted && read_column(view, wanted, values))
        rt_give_numbers(report, "field", wanted,
                        (rt_page_values){values, RETINO_FLOAT64, rows, 1, step});
    if (scores)
        rt_give_numbers(report, "field", "trustworthiness",
                        (rt_page_values){scores, RETINO_FLOAT32, rows, 1, step});
    rt_give_labels(report, view->labelled->label_names, view->labels, view->label_count, rows, step,
                   view->color_label);
    view->parts[0].step = view->parts[1].step = step;
    if (view->part_count > 0)
        rt_give_columns(report, view->parts, view->part_count);
}

static void draw_thumbnails(embedding_view *view, rt_picture picture, double *values) {
    rt_chart chart = view->chart;
    chart.legend = NULL;
    chart.key_count = 0;
    rt_canvas *canvas = rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    view->report->whole_chart = NULL;
    double shown[MOST_SLOTS * MOST_SLOTS][2];
    int count = 0;
    size_t row_bytes = (size_t)rt_shape_size(&view->row_shape) * retino_type_size(view->row_type);
    for (int64_t row = 0; row < chart.count && count < RT_COUNT_OF(shown);
         row += view->report->item_step) {
        double x = rt_chart_x(&chart, row), y = rt_chart_y(&chart, row);
        bool is_clear = true;
        for (int i = 0; is_clear && i < count; i++)
            is_clear = fmax(fabs(shown[i][0] - x), fabs(shown[i][1] - y)) > THUMBNAIL + 3;
        if (!is_clear)
            continue;
        shown[count][0] = x;
        shown[count++][1] = y;
        rt_to_doubles(view->row_type, (const char *)view->rows + row * row_bytes,
                      rt_shape_size(&view->row_shape), values);
        picture.values = values;
        rt_draw_picture(canvas, &picture,
                        (rt_box){x - THUMBNAIL / 2.0, y - THUMBNAIL / 2.0, THUMBNAIL, THUMBNAIL});
    }
    rt_end_figure(view->report, "Thumbnails", "As many rows as fit, each at its place.", &chart);
}

static void draw_shepard(rt_report *report, const rt_embedding_model *model) {
    retino_shape shape = {0};
    retino_model_array(report->model, "pair_distances", NULL, &shape);
    const double *pairs = rt_model_find(report->model, "pair_distances", RETINO_FLOAT64,
                                        rt_shape_2d(shape.extent[0], 2));
    rt_chart chart = {RT_DOTS,
                      shape.extent[0],
                      RT_NEW(report->context, &report->arena, rt_mark, shape.extent[0]),
                      "distance in the input",
                      "distance in the embedding",
                      .starts_at_zero = true};
    if (!pairs || !rt_wants_figure(report, "shepard"))
        return;
    double unit = model->unit, embedded_unit = model->method->has_unit_axes ? 1 : unit;
    for (int64_t i = 0; i < chart.count; i++)
        chart.marks[i] = (rt_mark){unit * pairs[2 * i], embedded_unit * pairs[2 * i + 1], 0.8F,
                                   rt_key_color(&report->palette, 0)};
    rt_begin_chart(report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(report, "Shepard plot",
                  "Each dot is a pair of rows. MDS aims for one line. Isomap, LLE and MVU keep "
                  "only short distances, and may stretch the long ones.",
                  NULL);
}

static void draw_trials(embedding_view *view) {
    enum {
        ACROSS = 4,
        SIDE = 240,
        HEADING = 34,
        MOST_TRIALS = 64
    };
    rt_report *report = view->report;
    retino_shape shape = {0};
    retino_model_array(report->model, "trial_points", NULL, &shape);
    int64_t count = shape.extent[0], size = shape.extent[1];
    const float *points = rt_model_find(report->model, "trial_points", RETINO_FLOAT32,
                                        (retino_shape){3, {count, size, 2}});
    const int32_t *rows =
        rt_model_find(report->model, "trial_rows", RETINO_INT32, rt_shape_1d(size));
    const double *trials = rt_model_find(report->model, "trials", RETINO_FLOAT64,
                                         rt_shape_2d(count, RETINO_TRIAL_FIGURES));
    rt_mark *marks = points && rows && trials && count <= MOST_TRIALS
                         ? RT_NEW(report->context, &report->arena, rt_mark, size)
                         : NULL;
    if (!marks || !rt_wants_figure(report, "trials"))
        return;
    rt_canvas *canvas =
        rt_begin_figure(report, ACROSS * SIDE,
                        (double)(rt_ceil_div(count, ACROSS) * (SIDE + HEADING)), count * size);
    for (int64_t i = 0; i < count; i++, trials += RETINO_TRIAL_FIGURES) {
        int64_t line = i / ACROSS;
        double left = (double)(i % ACROSS * SIDE), top = (double)(line * (SIDE + HEADING));
        for (int64_t j = 0; j < size; j++, points += 2)
            marks[j] = (rt_mark){
                points[0], points[1], 0.6F,
                view->chart.marks[rows[j] >= 0 && rows[j] < view->model.rows ? rows[j] : 0].color};
        char text[96];
        const char *name = trials[0] >= 0 && trials[0] <= RETINO_EMBED_UMAP
                               ? rt_embed_method_names[(int)trials[0]]
                               : "";
        snprintf(text, sizeof text, trials[1] > 0 ? "%s, %.0f" : "%s", name, trials[1]);
        rt_draw_text(canvas, left + SIDE / 2.0, top + 12, text,
                     (rt_text_style){13, 0.5, RT_INK, true});
        snprintf(text, sizeof text, "trust %.3f, continuity %.3f, shape %.2f", trials[2], trials[3],
                 trials[4]);
        rt_draw_text(canvas, left + SIDE / 2.0, top + 28, text,
                     (rt_text_style){10, 0.5, RT_FAINT_INK});
        rt_draw_chart(canvas, &(rt_chart){RT_DOTS, size, marks, .keeps_aspect = true},
                      (rt_box){left, top + HEADING, SIDE, SIDE});
    }
    rt_end_figure(report, "Trials", "Each method with each number of neighbours, on the same rows.",
                  NULL);
}

static void draw_scores(const embedding_view *view, const float *scores, double *values) {
    rt_report *report = view->report;
    rt_chart chart = view->chart;
    chart.marks = scores ? RT_NEW(report->context, &report->arena, rt_mark, chart.count) : NULL;
    if (!chart.marks || !rt_wants_figure(report, "trustworthiness"))
        return;
    for (int64_t row = 0; row < chart.count; row++) {
        chart.marks[row] = view->chart.marks[row];
        values[row] = scores[row];
    }
    chart.legend = "trustworthiness";
    chart.key_count = 0;
    rt_color_by_value(&chart, values, 1);
    rt_begin_chart(report, &chart, RT_FIGURE_WIDTH);
    rt_end_figure(report, "Where to trust it",
                  "A low score means that the rows beside this one are not truly like it.", NULL);
}

static retino_status draw_figures(embedding_view *view) {
    rt_report *report = view->report;
    const rt_embedding *embedding = &view->model.embedding;
    int64_t rows = view->model.rows, dims = embedding->dims;
    rt_chart *chart = &view->chart;
    *chart = (rt_chart){RT_DOTS,
                        rows,
                        RT_NEW(report->context, &report->arena, rt_mark, rows),
                        "x",
                        dims > 1 ? "y" : "row",
                        .keeps_aspect = dims > 1,
                        .palette = report->palette};
    double *values = RT_NEW(report->context, &report->arena, double,
                            RT_MAX(rows, rt_shape_size(&view->row_shape)));
    RT_CHECK(report->arena.status);
    for (int64_t row = 0; row < rows; row++)
        chart->marks[row] = (rt_mark){embedding->points[row * dims],
                                      dims > 1 ? embedding->points[row * dims + 1] : (double)row, 1,
                                      rt_key_color(&report->palette, 0)};
    RT_CHECK(color_rows(view, values));
    rt_say(report,
           "<h1>%" PRId64 " rows in %" PRId64
           " dimension%s</h1>\n<p>A trustworthiness of 1 means that rows which look near are near. "
           "Stress and residual variance are 0 when all distances are kept.</p>\n",
           rows, dims, rt_plural(dims));
    rt_say_facts(report,
                 (const char *[]){"method", "Method", "metric", "Distance", "trustworthiness",
                                  "Trustworthiness", "continuity", "Continuity",
                                  "distance_correlation", "Global shape", "kruskal_stress",
                                  "Kruskal's stress", "stress", "Stress", "residual_variance",
                                  "Residual variance", "dimension", "Likely dimension", NULL});
    rt_list_items(report, "row", rows, NULL, NULL);
    rt_place_explorer(report, "embedding");
    draw_trials(view);
    if (rt_wants_figure(report, "scatter") && !report->is_page) {
        rt_canvas *canvas = rt_begin_chart(report, chart, RT_FIGURE_WIDTH);
        rt_name_marks(canvas, chart, view->name_label < 0 ? NULL : view->labels + view->name_label,
                      view->label_count);
        rt_end_figure(report, "The rows", "", NULL);
    }
    rt_picture picture;
    if (view->rows && rt_picture_form(&view->row_shape, &picture) &&
        rt_wants_figure(report, "thumbnails"))
        draw_thumbnails(view, picture, values);
    const float *scores =
        rt_model_find(report->model, "row_trustworthiness", RETINO_FLOAT32, rt_shape_1d(rows));
    draw_scores(view, scores, values);
    rt_draw_spectrum(report);
    draw_shepard(report, &view->model);
    if (report->is_page)
        give_to_explorer(view, scores, values);
    return RETINO_OK;
}

static retino_status read_data(embedding_view *view, retino_source *data) {
    retino_context *context = view->report->context;
    RT_CHECK(rt_table_read(context, data, &view->data));
    const retino_source *points = view->labelled;
    rt_row_names fitted = {"the embedding", view->model.rows, points->label_count,
                           points->label_names, view->labels};
    RT_CHECK(rt_align_table(context, fitted, data, &view->data));
    if (view->data.rows != view->model.rows)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " rows, but the embedding has %" PRId64, data->name,
                       view->data.rows, view->model.rows);
    if (data->label_count > 0) {
        view->labelled = data;
        view->labels = view->data.labels.data;
    }
    /* A table as wide as the fitted one stands for it, and any other adds to it. */
    view->part_count *= data->columns != view->model.columns;
    if (data->columns > 1 || data->column_names)
        view->parts[view->part_count++] =
            (rt_page_values){view->data.values.data, data->type, view->data.rows,
                             data->columns,          1,          data->column_names};
    if (data->row_shape.axes > 1) {
        view->rows = view->data.values.data;
        view->row_type = data->type;
        view->row_shape = data->row_shape;
    }
    return RETINO_OK;
}

retino_status rt_report_embedding(rt_report *report) {
    retino_status status;
    retino_source *points = NULL;
    embedding_view view = {report};
    RT_TRY(rt_open_embedding(report->context, report->model, &view.model));
    RT_TRY(retino_embedding_points(report->context, report->model, &points));
    rt_block block;
    RT_TRY(rt_source_next(report->context, points, view.model.rows, &block));
    view.labelled = points;
    view.labels = block.labels;
    if (rt_model_shape(report->model, "row_shape", &view.row_shape) &&
        rt_shape_size(&view.row_shape) == view.model.columns) {
        view.rows = view.model.training;
        view.row_type = view.model.training_type;
    }
    const rt_embedding_model *fitted = &view.model;
    if (fitted->training && !fitted->are_distances)
        view.parts[view.part_count++] = (rt_page_values){fitted->training,
                                                         fitted->training_type,
                                                         fitted->rows,
                                                         fitted->columns,
                                                         1,
                                                         report->model->column_names,
                                                         fitted->column_offset,
                                                         fitted->column_factor};
    if (report->options.data)
        RT_TRY(read_data(&view, report->options.data));
    view.label_count = view.labelled->label_count;
    status = draw_figures(&view);
cleanup:
    rt_table_free(&view.data);
    retino_source_free(points);
    return status;
}
