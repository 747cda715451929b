/* Opens a report's file, and has the model's kind fill it. */
#include "core/options.h"
#include "report/figures.h"

#include <string.h>

/* The files of src/report/page, which the build embeds. */
extern const char rt_page_html[], rt_page_css[], rt_page_js[];

static retino_status tell(rt_report *report) {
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

retino_status retino_report_write(retino_context *context, const retino_model *model,
                                  const retino_report_options *options, const char *path) {
    retino_status status;
    rt_report report = {context, model, .form = RT_AS_SVG_OVER_PNG, .item_step = 1};
    RT_CHECK(rt_options_adopt(context, retino_report_option_set(), options, &report.options));
    report.is_page = rt_has_extension(path, ".html") || rt_has_extension(path, ".htm");
    if (!report.is_page && !rt_has_extension(path, ".png") && !rt_has_extension(path, ".svg"))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a report is FILE.html, and a figure FILE.png or FILE.svg, not '%s'", path);
    if (!report.is_page)
        report.form = rt_has_extension(path, ".png") ? RT_AS_PNG : RT_AS_SVG;
    RT_TRY(rt_output_open(context, path, &report.output));
    status = report.is_page ? write_page(&report) : tell(&report);
cleanup:
    rt_arena_free(&report.arena);
    return rt_output_close(context, &report.output, status);
}
