#include "../command.h"
#include "../terminal.h"

#include <limits.h>
#include <string.h>

#define MOST_STACKED 64

static bool has_sound_flags(const invocation *call) {
    if (call->classes && !strchr("/\\", strchr(call->output, 0)[-1]))
        terminal_error("--classes writes folders of pictures, so end the output's name in /");
    else if (call->stack && (call->apply.inverse || call->apply.scores || call->apply.rgb))
        terminal_error("--stack does not go with --inverse, --scores or --rgb");
    else if (call->stack && call->operand_count - 1 > MOST_STACKED)
        terminal_error("--stack takes at most %d inputs", MOST_STACKED);
    else
        return true;
    return false;
}

static retino_status run(const invocation *call) {
    if (!has_sound_flags(call))
        return RETINO_BAD_OPTION;
    retino_status status;
    retino_context *context = call->context;
    retino_model *model = NULL;
    retino_source *inputs[MOST_STACKED] = {0}, *outputs[MOST_STACKED] = {0}, *stacked = NULL;
    int files = call->operand_count - 1, tables = call->stack ? files : 1;
    TRY(retino_model_load(context, call->operands[0], &model));
    for (int i = 0; i < tables; i++) {
        TRY(open_for_model(call, model, call->operands + 1 + i, call->stack ? 1 : files,
                           &inputs[i]));
        TRY(retino_model_apply(context, model, inputs[i], &call->apply, &outputs[i]));
    }
    if (call->stack)
        TRY(retino_source_stack(context, outputs, tables, &stacked));
    retino_source *output = stacked ? stacked : outputs[0];
    status = call->classes
                 ? retino_source_write_classes(context, output, call->classes, call->output)
                 : retino_source_write(context, output, call->output);
cleanup:
    retino_source_free(stacked);
    for (int i = 0; i < tables; i++) {
        retino_source_free(outputs[i]);
        retino_source_free(inputs[i]);
    }
    retino_model_free(model);
    return status;
}

const command apply_command = {
    .name = "apply",
    .synopsis = "apply MODEL INPUT... -o FILE|FOLDER/ [OPTIONS]",
    .summary = "Draw rows as images, or place them in an embedding or on a map",
    .examples = "  retino apply model.retino shuffled.npy -o images.npy\n"
                "  retino apply model.retino shuffled.npy -o pictures/\n"
                "  retino apply model.retino scrambled.mkv -o rebuilt.mp4\n"
                "  retino apply model.retino images.npy -o table.npy --inverse\n"
                "  retino apply model.retino cells.h5ad -o train/ --classes cell_type --image-size "
                "224x224\n"
                "  retino apply model.retino saliency.npy -o scores.csv --scores\n",
    .usual = " output inverse image-size rgb classes fill mend colors ",
    .least_operands = 2,
    .most_operands = INT_MAX,
    .flags =
        {{FLAG(output), "PATH",
          "a .npy or .csv file, a video such as .mkv or .mp4, or a new or empty folder for PNGs",
          IS_REQUIRED | IS_WRITTEN, RETINO_OUTPUT_TABLE},
         {FLAG(classes), "LABEL",
          "put the PNGs in a subfolder for each value of this label, with an index", 0},
         {FLAG(stack), NULL, "make each input a channel, where they would follow one another", 0}},
    .groups = {{NULL, retino_apply_option_set, offsetof(invocation, apply)}, INPUT_OPTIONS},
    .run = run,
};
