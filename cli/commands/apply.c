#include "../command.h"

#include <limits.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_model *model = NULL;
    retino_source *input = NULL, *output = NULL;
    TRY(retino_model_load(context, call->operands[0], &model));
    TRY(retino_source_open(context, call->operands + 1, call->operand_count - 1, &call->read,
                           &input));
    TRY(retino_model_apply(context, model, input, &call->apply, &output));
    status = retino_source_write(context, output, call->output);
cleanup:
    retino_source_free(output);
    retino_source_free(input);
    retino_model_free(model);
    return status;
}

const command apply_command = {
    .name = "apply",
    .synopsis = "apply MODEL INPUT... -o FILE.npy|FILE.csv|FOLDER/ [OPTIONS]",
    .summary = "Draw rows as images, or place them in an embedding or on a map",
    .examples = "  retino apply model.retino shuffled.npy -o images.npy\n"
                "  retino apply model.retino shuffled.npy -o pictures/\n"
                "  retino apply model.retino images.npy -o table.npy --inverse\n"
                "  retino apply model.retino shuffled.npy -o large.npy --render smooth --shape "
                "56x56\n",
    .least_operands = 2,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "PATH", "a .npy or .csv file, or a new or empty folder for PNGs",
               IS_REQUIRED | IS_WRITTEN | MAY_BE_FOLDER}},
    .groups = {{NULL, retino_apply_option_set, offsetof(invocation, apply)}, INPUT_OPTIONS},
    .run = run,
};
