#include "../command.h"
#include "../terminal.h"

#include <string.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_model *model = NULL;
    retino_report_options options = call->report;
    options.truth = call->truth;
    TRY(retino_model_load(call->context, call->operands[0], &model));
    /* A fitted column colours as it is, and the model would miss it if it became a label. */
    invocation reading = *call;
    const char *name, *label = call->read.label;
    for (int64_t i = 0; label && (name = retino_model_column_name(model, i)); i++)
        reading.read.label = strcmp(name, label) == 0 ? NULL : reading.read.label;
    if (call->data)
        TRY(open_for_model(&reading, model, &call->data, 1, &options.data));
    TRY(open_extra(call, call->saliency, &options.saliency));
    status = retino_report_write(call->context, model, &options, call->output);
cleanup:
    retino_source_free(options.saliency);
    retino_source_free(options.data);
    retino_model_free(model);
    return status;
}

const command report_command = {
    .name = "report",
    .synopsis = "report MODEL -o FILE.html [--data INPUT] [--truth FILE.csv] [OPTIONS]",
    .summary = "Write a page with a model's verdict and figures",
    .examples =
        "  retino report model.retino -o report.html --data table.npy\n"
        "  retino report model.retino -o spectrum.svg --figure spectrum\n"
        "  retino report model.retino -o modules.pdf --title 'Gene modules' --size 500x350\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {{FLAG(output), "PATH", "the page, FILE.html; or one figure, as .png, .svg or .pdf",
               IS_REQUIRED | IS_WRITTEN, RETINO_OUTPUT_FIGURE},
              {FLAG(data), "INPUT",
               "rows to show: samples and class means for a layout, and otherwise labels, columns "
               "or images",
               0},
              {FLAG(truth), "FILE.csv", "a layout's true places, as for score", 0},
              {FLAG(saliency), "INPUT",
               "a network's saliency maps of any size, to draw on a layout", 0}},
    .groups = {{NULL, retino_report_option_set, offsetof(invocation, report)}, INPUT_OPTIONS},
    .run = run,
};
