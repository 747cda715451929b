#include "../command.h"

#include <stdlib.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_model *model = NULL;
    char *json = NULL;
    TRY(retino_model_load(call->context, call->operands[0], &model));
    if (call->positions) {
        status = retino_positions_write(call->context, model, call->positions);
    } else if (call->json) {
        TRY(retino_model_json(call->context, model, &json));
        puts(json);
    } else {
        print_summary(stdout, model);
    }
cleanup:
    free(json);
    retino_model_free(model);
    return status;
}

const command info_command = {
    .name = "info",
    .synopsis = "info MODEL [--json]",
    .summary = "Describe a model",
    .examples = "  retino info model.retino\n"
                "  retino info model.retino --json\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {{FLAG(json), NULL, "print every fact, as JSON", 0},
              {FLAG(positions), "FILE.csv",
               "write each column's name and cell instead; - prints them", IS_WRITTEN,
               RETINO_OUTPUT_POSITIONS}},
    .run = run,
};
