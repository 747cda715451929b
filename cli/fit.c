#include "command.h"
#include "terminal.h"

#include <limits.h>
#include <string.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_source *input = NULL;
    retino_model *model = NULL;
    TRY(retino_source_open(context, call->operands, call->operand_count, &call->read, &input));
    TRY(retino_layout_fit(context, input, &call->layout, &model));
    terminal_clear();
    if (call->positions)
        TRY(retino_positions_write(context, model, call->positions));
    TRY(retino_model_save(context, model, call->output));
    status = present_model(call, model);
cleanup:
    retino_model_free(model);
    retino_source_free(input);
    return status;
}

const command fit_command = {
    .name = "fit",
    .synopsis = "fit INPUT... -o MODEL [--shape HxW] [OPTIONS]",
    .summary = "Find where each column of a table lies",
    .examples = "  retino fit shuffled.npy -o model.retino --shape 28x28\n"
                "  retino fit sensors.csv -o model.retino --positions wiring.csv\n"
                "  retino fit digits.npy -o published.retino --method isomap\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "MODEL", "the model file to write", IS_REQUIRED | IS_WRITTEN},
              {FLAG(positions), "FILE.csv", "also write each column's cell and position",
               IS_WRITTEN},
              PLOT_FLAG},
    .groups = {{NULL, retino_layout_option_set, offsetof(invocation, layout)}, INPUT_OPTIONS},
    .run = run,
};
