/* Opens a report's file, and has the model's kind fill it. */
#include "core/matching/model_input.h"
#include "core/memory.h"
#include "core/options.h"
#include "core/shape.h"
#include "report/frame/kinds.h"

#include <stdlib.h>
#include <string.h>

/* The files of src/report/page, which the build embeds. */
extern const char rt_page_html[], rt_page_css[], rt_page_js[];

#define LEAST_SIDE 50
#define MOST_SIDE 10000

static retino_status tell(rt_report *report) {
    if (report->options.title) {
        rt_say(report, "<h1 class=\"title\">");
        rt_say_text(report, report->options.title);
        rt_say(report, "</h1>\n");
    }
    if (rt_model_text_is(report->model, "kind", "layout"))
        RT_CHECK(rt_report_layout(report));
    else if (rt_model_text_is(report->model, "kind", "som"))
        RT_CHECK(rt_report_map(report));
    else
        RT_CHECK(rt_report_embedding(report));
    RT_CHECK(report->arena.status);
    if (!report->is_drawn)
        return RT_FAIL(report->context, RETINO_BAD_OPTION,
                       "--figure takes one of: %s (with --data there may be more)",
                       report->offered);
    return RETINO_OK;
}

/* The page's file marks its three gaps with comments, in this order. */
static retino_status write_page(rt_report *report) {
    static const char *const gaps[] = {"/* style */", "<!-- report -->", "/* script */"};
    const char *rest = rt_page_html, *fillings[] = {rt_page_css, NULL, rt_page_js};
    for (int i = 0; i < RT_COUNT_OF(gaps); i++) {
        const char *gap = strstr(rest, gaps[i]);
        rt_output_write(&report->output, rest, (size_t)(gap - rest));
        rest = gap + strlen(gaps[i]);
        if (fillings[i])
            rt_output_print(&report->output, "%s", fillings[i]);
        else
            RT_CHECK(tell(report));
    }
    rt_output_print(&report->output, "%s", rest);
    return RETINO_OK;
}

static retino_status check_options(rt_report *report, const char *path) {
    retino_context *context = report->context;
    const retino_report_options *options = &report->options;
    const retino_shape *size = &options->figure_size;
    rt_file_kind kind = rt_kind_of_figure(path);
    report->is_page = kind == RT_HTML_FILE;
    report->form = kind == RT_PNG_FILE   ? RT_AS_PNG
                   : kind == RT_SVG_FILE ? RT_AS_SVG
                   : kind == RT_PDF_FILE ? RT_AS_PDF
                                         : RT_AS_SVG_OVER_PNG;
    if (kind == RT_OTHER_FILE)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "a report is FILE.html, and a figure FILE.png, FILE.svg or FILE.pdf, not '%s'", path);
    if (size->axes && report->is_page)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--size goes with one figure, not with a page");
    if (size->axes && (size->axes != 2 || RT_MIN(size->extent[0], size->extent[1]) < LEAST_SIDE ||
                       RT_MAX(size->extent[0], size->extent[1]) > MOST_SIDE))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--size takes a width and a height from %d to %d, in pixels for a PNG and "
                       "otherwise in points, of which an inch has 72",
                       LEAST_SIDE, MOST_SIDE);
    if (size->axes && kind == RT_PNG_FILE)
        RT_CHECK(rt_require_memory(context, 4.0 * (double)rt_shape_size(size),
                                   "a picture of this size", "give a smaller --size"));
    if ((options->saliency || options->column_labels) &&
        !rt_model_text_is(report->model, "kind", "layout"))
        return RT_FAIL(context, RETINO_BAD_OPTION, "--saliency goes with a layout");
    return rt_read_palette(context, options->palette, &report->palette);
}

static retino_status fill(rt_report *report) {
    retino_source *as_fitted = NULL;
    /* An embedding takes labels, pictures and columns from the data, which may be any table. */
    if (report->options.data && !rt_model_text_is(report->model, "kind", "embedding"))
        RT_CHECK(
            rt_read_as_fitted(report->context, report->model, report->options.data, &as_fitted));
    report->options.data = as_fitted ? as_fitted : report->options.data;
    retino_status status = report->is_page ? write_page(report) : tell(report);
    rt_arena_free(&report->arena);
    retino_source_free(as_fitted);
    return status;
}

retino_status retino_report_write(retino_context *context, const retino_model *model,
                                  const retino_report_options *options, const char *path) {
    rt_report report = {context, model, .item_step = 1};
    RT_CHECK(rt_options_adopt(context, retino_report_option_set(), options, &report.options));
    RT_CHECK(check_options(&report, path));
    retino_status status = rt_output_open(context, path, rt_kind_of_figure(path), &report.output);
    return rt_output_close(context, &report.output, status == RETINO_OK ? fill(&report) : status);
}

retino_status retino_figure_marks(retino_context *context, const retino_model *model,
                                  const retino_report_options *options, retino_model **marks) {
    retino_status status;
    rt_report report = {context, model, .output.name = "the figure", .item_step = 1,
                        .marks = rt_model_new(context)};
    if (!report.marks)
        return RETINO_NO_MEMORY;
    RT_TRY(rt_options_adopt(context, retino_report_option_set(), options, &report.options));
    RT_TRY(check_options(&report, ".png"));
    RT_TRY(fill(&report));
    if (report.output.error || report.transcript.error)
        RT_TRY(RT_FAIL(context, RETINO_NO_MEMORY, "out of memory"));
    rt_model_add_copy(context, report.marks, "png", RT_ENTRY_ARRAY, RETINO_UINT8,
                      rt_shape_1d((int64_t)report.output.size), report.output.bytes);
    status = report.marks->arena.status;
cleanup:
    free(report.output.bytes);
    free(report.transcript.bytes);
    return rt_model_deliver(status, report.marks, marks);
}
