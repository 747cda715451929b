#include "../command.h"
#include "../terminal.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static retino_status check_each(const invocation *call) {
    if (call->json || call->model || call->plot || call->probe || call->kilosort ||
        call->channels) {
        terminal_error(
            "--each writes only its table; check a recording alone for any other output");
        return RETINO_BAD_OPTION;
    }
    retino_status status;
    retino_places *map = NULL;
    retino_study *study = NULL;
    retino_study_counts counts;
    if (call->map)
        TRY(retino_places_open(call->context, call->map, &map));
    TRY(retino_study_open(call->context, call->operands, call->operand_count, &study));
    TRY(retino_study_check(call->context, study, map, &call->read, &call->check,
                           call->output ? call->output : "-", &counts));
    terminal_clear();
    if (!call->quiet)
        fprintf(call->output ? summary_stream(call) : stderr,
                "%" PRId64 " right, %" PRId64 " with faults, %" PRId64 " undecided, %" PRId64
                " failed\n",
                counts.right, counts.faulty, counts.undecided, counts.failed);
    *call->outcome = counts.failed      ? EXIT_FAILURE
                     : counts.faulty    ? EXIT_FAULTS
                     : counts.undecided ? EXIT_UNDECIDED
                                        : EXIT_SUCCESS;
cleanup:
    retino_study_free(study);
    retino_places_free(map);
    return status;
}

static retino_status run(const invocation *call) {
    if (call->each)
        return check_each(call);
    retino_status status;
    retino_context *context = call->context;
    retino_places *map = NULL;
    retino_source *input = NULL;
    retino_model *model = NULL;
    char *json = NULL;
    if (call->map)
        TRY(retino_places_open(context, call->map, &map));
    TRY(check_probes(call, map ? retino_places_axes(map) : call->check.shape.axes, 1));
    if (call->operand_count == 1) {
        TRY(retino_check_file(context, call->operands[0], map, &call->read, &call->check, &model));
    } else {
        TRY(retino_source_open(context, call->operands, call->operand_count, &call->read, &input));
        TRY(retino_check(context, input, map, &call->check, &model));
    }
    terminal_clear();
    bool is_decided = !retino_model_text(model, "doubt");
    if (call->output && is_decided)
        TRY(retino_positions_write(context, model, call->output));
    if (call->channels)
        TRY(retino_channels_write(context, model, call->operands[0], call->channels));
    if (call->model)
        TRY(retino_model_save(context, model, call->model));
    if (is_decided)
        TRY(write_probes(call, model));
    else if (call->output || call->probe || call->kilosort)
        terminal_error("no corrected map was written, as the check is undecided");
    if (call->plot)
        TRY(retino_report_write(context, model, NULL, call->plot));
    if (call->json)
        TRY(retino_faults_json(context, model, &json));
    terminal_clear();
    if (json)
        fprintf(summary_stream(call), "%s\n", json);
    else
        print_faults(summary_stream(call), model);
    *call->outcome = !is_decided                                     ? EXIT_UNDECIDED
                     : retino_model_number(model, "fault_count") > 0 ? EXIT_FAULTS
                                                                     : EXIT_SUCCESS;
cleanup:
    free(json);
    retino_model_free(model);
    retino_source_free(input);
    retino_places_free(map);
    return status;
}

const command check_command = {
    .name = "check",
    .synopsis = "check INPUT... [--map FILE | --shape HxW] [--json] [-o CORRECTED.csv] [OPTIONS]",
    .summary = "Test a channel map against a recording",
    .examples = "  retino check run_g0_t0.imec0.ap.bin\n"
                "  retino check recording.npy --map map.csv -o corrected.csv\n"
                "  retino check spikes.npy --map probe.json --remove-common --kilosort fixed.json\n"
                "  retino check eeg.edf --model check.retino --channels channels.tsv\n"
                "  retino check --each study/ -o checks.csv\n"
                "\nExit status: 0 the map is right, 3 it has faults, 4 the check is undecided.\n",
    .usual = " output map shape model json each raw raw-channels transpose ",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(map), "FILE",
               "each column's place (default: the map in the instrument's own files, or the "
               "standard cap by name)",
               0},
              {FLAG(each), NULL,
               "check each input, or each recording of a BIDS folder, and write a table of them",
               0},
              {FLAG(json), NULL, "print JSON", 0},
              {FLAG(output), "FILE.csv", "write the corrected map, or the table of --each",
               IS_WRITTEN, RETINO_OUTPUT_POSITIONS},
              {FLAG(channels), "FILE.tsv", "write each channel's status for BIDS", IS_WRITTEN,
               RETINO_OUTPUT_CHANNELS},
              PROBE_FLAGS,
              {FLAG(model), "MODEL", "write the result as a model, for report and apply --mend",
               IS_WRITTEN, RETINO_OUTPUT_MODEL},
              PLOT_FLAG},
    .groups = {{NULL, retino_check_option_set, offsetof(invocation, check)}, INPUT_OPTIONS},
    .run = run,
};
