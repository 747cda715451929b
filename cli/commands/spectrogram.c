#include "../command.h"

#include <limits.h>

static retino_status run(const invocation *call) {
    retino_source *examples;
    retino_status status = retino_source_from_sound(
        call->context, call->operands, call->operand_count, &call->spectrogram, &examples);
    if (status == RETINO_OK)
        status = retino_source_write(call->context, examples, call->output);
    retino_source_free(examples);
    return status;
}

const command spectrogram_command = {
    .name = "spectrogram",
    .synopsis = "spectrogram AUDIO... -o FILE.npy [--log] [OPTIONS]",
    .summary = "Cut WAV, AU, FLAC or Ogg files into small spectrograms",
    .examples = "  retino spectrogram songs/*.wav -o examples.npy --log\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "PATH", "a .npy file of examples x bins x frames, or a .csv",
               IS_REQUIRED | IS_WRITTEN, RETINO_OUTPUT_TABLE}},
    .groups = {{NULL, retino_spectrogram_option_set, offsetof(invocation, spectrogram)}},
    .run = run,
};
