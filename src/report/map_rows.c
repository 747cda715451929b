/* The rows on a map's units, and what its explorer gets of both. */
#include "core/labels.h"
#include "core/shape.h"
#include "report/map_view.h"

#include <string.h>

#define MOST_NAMED_ROWS 10000
#define MOST_KEPT_ROWS 250000

int32_t rt_unit_of_row(const rt_map_view *view, const double *found) {
    bool has_unit = found[0] >= 0 && found[0] < (double)view->map.height && found[1] >= 0 &&
                    found[1] < (double)view->map.width;
    return has_unit ? (int32_t)((int64_t)found[0] * view->map.width + (int64_t)found[1]) : -1;
}

static void add_named_rows(rt_map_view *view, const rt_block *block, int64_t label_count) {
    const double *unit = block->data;
    for (int64_t row = 0; row < block->rows && view->named < MOST_NAMED_ROWS; row++, unit += 3) {
        if (rt_unit_of_row(view, unit) < 0)
            continue;
        int32_t *link = &view->first[rt_unit_of_row(view, unit)];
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

static retino_status choose_label(rt_map_view *view, const retino_source *units) {
    const char *wanted = view->report->options.color;
    int64_t count = units ? units->label_count : 0;
    int64_t label = 0;
    while (wanted && label < count && strcmp(units->label_names[label], wanted) != 0)
        label++;
    bool is_column = wanted && label == count;
    view->color_column =
        is_column ? rt_find_column(view->report->model->column_names, view->map.columns, wanted)
                  : -1;
    if (is_column && view->color_column < 0)
        return rt_refuse_color(view->report);
    view->label = label = is_column ? 0 : label;
    if (label < count)
        view->label_name =
            rt_copy_text(view->report->context, &view->report->arena, units->label_names[label]);
    return view->report->arena.status;
}

retino_status rt_read_map_rows(rt_map_view *view) {
    rt_report *report = view->report;
    retino_context *context = report->context;
    view->first = RT_NEW(context, &report->arena, int32_t, view->map.units);
    view->next = RT_NEW(context, &report->arena, int32_t, MOST_NAMED_ROWS + 1);
    view->repeats = RT_NEW(context, &report->arena, int32_t, MOST_NAMED_ROWS + 1);
    view->names = RT_NEW(context, &report->arena, const char *, MOST_NAMED_ROWS + 1);
    RT_CHECK(report->arena.status);
    retino_shape shape = {0};
    retino_model_array(report->model, "row_units", NULL, &shape);
    const double *kept =
        rt_model_find(report->model, "row_units", RETINO_FLOAT64, rt_shape_2d(shape.extent[0], 3));
    if (report->options.data) {
        RT_CHECK(rt_assign_units(report->context, report->model, report->options.data,
                                 RT_UNIT_ALONE, &view->assigned));
    } else if (kept) {
        RT_CHECK(retino_source_from_memory(report->context, kept, RETINO_FLOAT64, shape.extent[0],
                                           3, &view->assigned));
        RT_CHECK(rt_model_labels(report->context, report->model, view->assigned,
                                 &view->assigned->labels));
    }
    retino_source *units = view->assigned;
    RT_CHECK(choose_label(view, units));
    for (rt_block block = {.rows = 1}; units && block.rows > 0;) {
        bool keeps =
            view->rows.rows < MOST_KEPT_ROWS && (report->is_page || units->label_count > 0);
        if (!keeps && (units->label_count == 0 || view->named == MOST_NAMED_ROWS))
            break;
        RT_CHECK(rt_source_next(report->context, units, MOST_NAMED_ROWS, &block));
        if (units->label_count > 0)
            add_named_rows(view, &block, units->label_count);
        RT_CHECK(report->arena.status);
        if (keeps && block.rows > 0)
            RT_CHECK(rt_table_append(report->context, units, &view->rows));
    }
    return RETINO_OK;
}

retino_status rt_classify_units(rt_map_view *view, bool of_named_rows, rt_unit_classes *found) {
    rt_report *report = view->report;
    const rt_unit_targets *targets = &view->targets;
    int32_t *own = found->own = RT_NEW(report->context, &report->arena, int32_t, view->map.units);
    double *shares = found->shares =
        RT_NEW(report->context, &report->arena, double, view->map.units);
    RT_CHECK(rt_find_classes(report->context, &report->arena,
                             of_named_rows ? view->names + 1 : targets->names,
                             of_named_rows ? view->named : targets->width, 1, &found->classes));
    for (int64_t unit = 0; unit < view->map.units; unit++) {
        double all = 0;
        own[unit] = -1;
        for (int32_t named = view->first[unit]; of_named_rows && named; named = view->next[named]) {
            all += view->repeats[named];
            if (view->repeats[named] > shares[unit])
                own[unit] = found->classes.of_text[named - 1];
            shares[unit] = fmax(shares[unit], view->repeats[named]);
        }
        shares[unit] /= fmax(all, 1);
        if (!of_named_rows && view->hits[unit] > 0) {
            int64_t likeliest = rt_likeliest_class(targets, unit);
            own[unit] = found->classes.of_text[likeliest];
            shares[unit] = fmin(fmax(targets->values[unit * targets->width + likeliest], 0), 1);
        }
    }
    found->classes.are_measures = false;
    return RETINO_OK;
}

void rt_color_units(rt_map_view *view) {
    for (int64_t unit = 0; unit < view->chart.count; unit++) {
        const uint8_t *color = view->colors + 3 * unit;
        view->chart.marks[unit].color = (uint32_t)(color[0] << 16 | color[1] << 8 | color[2]);
    }
}

retino_status rt_explore_map(rt_map_view *view) {
    rt_report *report = view->report;
    int64_t units = view->map.units, rows = view->rows.rows;
    int32_t *places = RT_NEW(report->context, &report->arena, int32_t, rows);
    RT_CHECK(report->arena.status);
    rt_color_units(view);
    rt_give_marks(report, &view->chart, true);
    rt_unit_classes found;
    if (view->targets.title) {
        RT_CHECK(rt_classify_units(view, false, &found));
        found.classes.of_text = found.own;
        rt_give_classes(report, "field", view->targets.title, &found.classes, units, 1);
    }
    if (view->targets.clusters) {
        RT_CHECK(rt_number_classes(report->context, &report->arena, view->targets.clusters, units,
                                   &found.classes));
        rt_give_classes(report, "field", "cluster", &found.classes, units, 1);
    }
    rt_give_numbers(report, "field", "distance to neighbours",
                    (rt_page_values){view->heights, RETINO_FLOAT64, units, 1, 1});
    rt_give_numbers(report, "weights", "rows",
                    (rt_page_values){view->hits, RETINO_INT64, units, 1, 1});
    for (int64_t row = 0; row < rows; row++)
        places[row] = rt_unit_of_row(view, (const double *)view->rows.values.data + 3 * row);
    if (rows > 0) {
        rt_give_numbers(report, "mark-of-row", rows < MOST_KEPT_ROWS ? "all" : "first",
                        (rt_page_values){places, RETINO_INT32, rows, 1, 1});
        rt_give_labels(report, view->assigned->label_names, view->rows.labels.data,
                       view->assigned->label_count, rows, 1, -1);
    }
    rt_give_columns(report,
                    &(rt_page_values){view->map.codebook, RETINO_FLOAT64, units, view->map.columns,
                                      1, report->model->column_names},
                    1);
    return RETINO_OK;
}
