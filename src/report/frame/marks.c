/* A chart as numbers, for a binding to draw with its own library. */
#include "core/shape.h"
#include "report/frame/report.h"

#define RAMP_STEPS 256

static void keep_legend(retino_context *context, retino_model *model, const rt_chart *chart) {
    rt_model_add_text(context, model, "legend", rt_tidy_text(chart->legend, RT_MOST_LETTERS).text);
    int64_t count = chart->key_count ? chart->key_count : RAMP_STEPS;
    uint32_t *colors = rt_model_add(context, model, "legend_colors", RT_ENTRY_ARRAY, RETINO_UINT32,
                                    rt_shape_1d(count));
    char keys[(RT_MOST_KEYS + 1) * sizeof(rt_line)] = "";
    for (int64_t i = 0, used = 0; colors && i < count; i++) {
        if (chart->key_count == 0) {
            colors[i] = rt_ramp_color(&chart->palette, (double)i / (RAMP_STEPS - 1));
            continue;
        }
        colors[i] = chart->key_marks[i].size > 0 ? chart->key_marks[i].color : 0xffffff;
        used += snprintf(keys + used, sizeof keys - (size_t)used, "%s\n",
                         rt_tidy_text(chart->keys[i], 60).text);
    }
    rt_model_add_text(context, model, "keys", keys);
    if (chart->key_count == 0 && chart->low <= chart->high)
        rt_model_add_list(context, model, "range", RETINO_FLOAT64,
                          (double[]){chart->low, chart->high}, 2);
}

void rt_keep_marks(rt_report *report) {
    retino_context *context = report->context;
    retino_model *model = report->marks;
    const rt_chart *chart = report->whole_chart;
    double *table = rt_model_add(context, model, "marks", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                 rt_shape_2d(chart->count, 5));
    for (const rt_mark *mark = chart->marks; table && mark < chart->marks + chart->count; mark++) {
        *table++ = mark->x;
        *table++ = mark->y;
        *table++ = mark->size;
        *table++ = mark->color;
        *table++ = mark->value;
    }
    rt_model_add_text(context, model, "shape", rt_name_mark_kind(chart->kind));
    rt_model_add_text(context, model, "x_title", chart->x_title ? chart->x_title : "");
    rt_model_add_text(context, model, "y_title", chart->y_title ? chart->y_title : "");
    rt_model_add_integer(context, model, "keeps_aspect", chart->keeps_aspect);
    rt_model_add_list(context, model, "origin", RETINO_FLOAT64, chart->origin, 2);
    rt_model_add_list(context, model, "scale", RETINO_FLOAT64, chart->scale, 2);
    rt_model_add_text(context, model, "words",
                      report->transcript.size ? report->transcript.bytes : "");
    if (chart->legend)
        keep_legend(context, model, chart);
}
