#include "../command.h"

#include <limits.h>

static retino_status run(const invocation *call) {
    retino_source *input;
    retino_status status =
        retino_source_open(call->context, call->operands, call->operand_count, &call->read, &input);
    if (status == RETINO_OK)
        status = retino_source_write(call->context, input, call->output);
    retino_source_free(input);
    return status;
}

const command convert_command = {
    .name = "convert",
    .synopsis = "convert INPUT... -o FILE [OPTIONS]",
    .summary = "Write a table exactly as the other commands read it",
    .examples = "  retino convert survey.csv -o - | head\n"
                "  retino convert genes.csv --transpose -o samples.npy\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "PATH",
               "a .npy or .csv file, a video such as .mkv, or - for CSV on standard output",
               IS_REQUIRED | IS_WRITTEN, RETINO_OUTPUT_TABLE}},
    .groups = {INPUT_OPTIONS},
    .run = run,
};
