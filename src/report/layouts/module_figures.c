/* A layout's modules, each under the names of its best connected columns. */
#include "report/layouts/layout_view.h"

#include <inttypes.h>

#define LEADERS 8
#define LEADERS_IN_LEGEND 3
#define MODULES_LISTED 60
#define PALEST 0.15 /* of its module's colour, which a column gets that is hardly tied to it */
#define IN_NO_MODULE 0xececec

typedef struct module_summary {
    int64_t size;
    double connectivity; /* the sum */
    rt_ranked leaders[LEADERS];
} module_summary;

static module_summary *summarise(const rt_layout_view *view) {
    const rt_modules *modules = &view->layout.modules;
    module_summary *summaries =
        RT_NEW(view->report->context, &view->report->arena, module_summary, modules->count);
    for (int32_t module = 0; summaries && module < modules->count; module++)
        rt_shortlist_clear(summaries[module].leaders, LEADERS);
    for (int32_t column = 0; summaries && column < view->layout.columns; column++) {
        if (modules->module[column] < 0)
            continue;
        module_summary *own = &summaries[modules->module[column]];
        own->size++;
        own->connectivity += modules->connectivity[column];
        rt_shortlist_offer(own->leaders, LEADERS,
                           (rt_ranked){-modules->connectivity[column], column});
    }
    return summaries;
}

static rt_line describe_module(const rt_layout_view *view, const module_summary *summary,
                               int32_t module) {
    rt_line line;
    int used = snprintf(line.text, sizeof line.text, "%d:", module);
    if (!view->layout.column_names) {
        snprintf(line.text + used, sizeof line.text - (size_t)used, " %" PRId64 " columns",
                 summary->size);
        return line;
    }
    for (int i = 0; i < RT_MIN(summary->size, LEADERS_IN_LEGEND); i++)
        used += snprintf(line.text + used, sizeof line.text - (size_t)used, "%s %.64s",
                         i ? "," : "", rt_name_column(view, summary->leaders[i].index, 14).text);
    return line;
}

static uint32_t module_color(const rt_chart *chart, int32_t module) {
    return module < 0 ? IN_NO_MODULE : rt_key_color(&chart->palette, module);
}

retino_status rt_draw_modules(const rt_layout_view *view) {
    const rt_modules *modules = &view->layout.modules;
    const module_summary *summaries = summarise(view);
    RT_CHECK(view->report->arena.status);
    rt_chart chart = view->chart;
    rt_line keys[RT_KEY_COLORS];
    rt_mark *key_marks = chart.key_marks;
    chart.legend = modules->count > RT_KEY_COLORS ? "the largest modules" : "modules";
    for (int32_t module = 0; module < RT_MIN(modules->count, RT_KEY_COLORS); module++) {
        keys[module] = describe_module(view, &summaries[module], module);
        key_marks[module] = (rt_mark){.size = 1, .color = module_color(&chart, module)};
        chart.keys[chart.key_count++] = keys[module].text;
    }
    bool has_others = false;
    for (int64_t column = 0; column < chart.count; column++) {
        int32_t module = modules->module[column];
        double usual =
            module < 0 ? 0 : summaries[module].connectivity / (double)summaries[module].size;
        double share = usual > 0 ? fmin(fmax(modules->connectivity[column] / usual, 0), 1) : 1;
        chart.marks[column].color = rt_mix_colors(IN_NO_MODULE, module_color(&chart, module),
                                                  PALEST + (1 - PALEST) * share);
        has_others |= module < 0;
    }
    key_marks[chart.key_count] = (rt_mark){.size = 1, .color = IN_NO_MODULE};
    chart.keys[chart.key_count] = "in no module";
    chart.key_count += has_others;
    rt_canvas *canvas = rt_begin_chart(view->report, &chart, RT_FIGURE_WIDTH);
    rt_name_marks(canvas, &chart, view->report->model->column_names, 1);
    for (int32_t module = 0; !rt_names_marks(&chart, view->report->model->column_names) &&
                             module < RT_MIN(modules->count, MODULES_LISTED);
         module++)
        if (summaries[module].size > 0)
            rt_number_mark(canvas, &chart, summaries[module].leaders[0].index, module);
    rt_end_figure(view->report, "Modules",
                  "Groups of columns that correlate, with the names of their best connected ones. "
                  "Pale columns are weakly tied to theirs. Hover to see a column's name.",
                  &chart);
    return RETINO_OK;
}

retino_status rt_say_modules(const rt_layout_view *view) {
    rt_report *report = view->report;
    int32_t count = view->layout.modules.count;
    const module_summary *summaries = summarise(view);
    RT_CHECK(report->arena.status);
    rt_say(report, "<h2>Leading columns</h2>\n");
    for (int32_t module = 0; module < RT_MIN(count, MODULES_LISTED); module++) {
        rt_say(report, "<ul class=\"names\"><li><b>Module %d, of %" PRId64 "</b>", module,
               summaries[module].size);
        for (int i = 0; i < RT_MIN(summaries[module].size, LEADERS); i++)
            rt_say_column(report, "<li>", summaries[module].leaders[i].index);
        rt_say(report, "</ul>\n");
    }
    if (count > MODULES_LISTED)
        rt_say(report, "<p>The table of positions has the other %d.</p>\n", count - MODULES_LISTED);
    return RETINO_OK;
}
