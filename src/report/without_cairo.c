/* What a build with RETINO_WITH_FIGURES off answers. */
#include "core/context.h"

#include <retino/figures.h>

retino_status retino_draw_strips(retino_context *context, const retino_strip *strips, int64_t count,
                                 int64_t images, const char *path) {
    (void)strips, (void)count, (void)images;
    return RT_FAIL(context, RETINO_UNSUPPORTED,
                   "cannot draw %s: this retino was built without cairo (RETINO_WITH_FIGURES)",
                   path);
}

retino_status retino_report_write(retino_context *context, const retino_model *model,
                                  const retino_report_options *options, const char *path) {
    (void)model, (void)options;
    return retino_draw_strips(context, NULL, 0, 0, path);
}

retino_status retino_figure_marks(retino_context *context, const retino_model *model,
                                  const retino_report_options *options, retino_model **marks) {
    *marks = NULL;
    return retino_report_write(context, model, options, "a figure");
}
