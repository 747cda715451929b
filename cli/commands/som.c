#include "../command.h"
#include "../terminal.h"

#include <limits.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_som_options options = call->som;
    retino_source *input = NULL, *codebook = NULL, *medians = NULL;
    retino_model *model = NULL;
    if (call->medians && !options.clusters) {
        terminal_error("--medians goes with --clusters");
        return RETINO_BAD_OPTION;
    }
    TRY(retino_source_open(context, call->operands, call->operand_count, &call->read, &input));
    TRY(open_extra(call, call->start, &options.start));
    TRY(open_extra(call, call->targets, &options.targets));
    TRY(retino_som_fit(context, input, &options, &model));
    TRY(retino_model_save(context, model, call->output));
    if (call->codebook) {
        TRY(retino_som_codebook(context, model, &codebook));
        TRY(retino_source_write(context, codebook, call->codebook));
    }
    if (call->medians) {
        TRY(retino_som_medians(context, model, &medians));
        TRY(retino_source_write(context, medians, call->medians));
    }
    status = present_model(call, model);
cleanup:
    retino_source_free(medians);
    retino_source_free(codebook);
    retino_model_free(model);
    retino_source_free(options.targets);
    retino_source_free(options.start);
    retino_source_free(input);
    return status;
}

const command som_command = {
    .name = "som",
    .synopsis = "som INPUT... -o MODEL [--shape HxW] [OPTIONS]",
    .summary = "Train a self-organising map",
    .examples = "  retino som images.npy -o map.retino --shape 20x20 --codebook units.npy\n"
                "  retino som countries.csv -o map.retino --hex --scale standard\n"
                "  retino som iris.csv -o map.retino --classes species --plot classes.png\n"
                "  retino apply map.retino countries.csv -o units.csv --colors\n",
    .usual = " output shape hex scale clusters classes plot ",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "MODEL", "the model file to write", IS_REQUIRED | IS_WRITTEN,
               RETINO_OUTPUT_MODEL},
              {FLAG(codebook), "FILE", "also write the units: H x W x columns as .npy, or a .csv",
               IS_WRITTEN | IS_TABLE, RETINO_OUTPUT_TABLE},
              {FLAG(medians), "FILE", "also write each cluster's medians, as .csv or .npy",
               IS_WRITTEN | IS_TABLE, RETINO_OUTPUT_TABLE},
              {FLAG(start), "FILE", "the units to start from, as --codebook writes them", 0},
              {FLAG(targets), "FILE", "numbers to predict, with a row for each of the input's", 0},
              PLOT_FLAG},
    .groups = {{NULL, retino_som_option_set, offsetof(invocation, som)}, INPUT_OPTIONS},
    .run = run,
};
