#include "../command.h"
#include "../terminal.h"

#include <limits.h>
#include <stdlib.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_places *map = NULL;
    retino_source *input = NULL;
    retino_model *model = NULL;
    char *json = NULL;
    if (call->map)
        TRY(retino_places_open(context, call->map, &map));
    TRY(retino_source_open(context, call->operands, call->operand_count, &call->read, &input));
    const retino_places *given = map ? map : retino_source_places(input);
    TRY(check_probes(call, given ? retino_places_axes(given) : 0, 1));
    TRY(retino_check(context, input, map, &call->check, &model));
    terminal_clear();
    bool is_decided = !retino_model_text(model, "doubt");
    if (call->output && is_decided)
        TRY(retino_positions_write(context, model, call->output));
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
    .synopsis = "check INPUT... [--map FILE] [--json] [-o CORRECTED.csv] [OPTIONS]",
    .summary = "Test a channel map against a recording",
    .examples = "  retino check run_g0_t0.imec0.ap.bin\n"
                "  retino check recording.npy --map map.csv -o corrected.csv\n"
                "  retino check spikes.npy --map probe.json --remove-common --kilosort fixed.json\n"
                "\nExit status: 0 the map is right, 3 it has faults, 4 the check is undecided.\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(map), "FILE",
               "each column's place (default: the map in the instrument's own files)", 0},
              {FLAG(json), NULL, "print JSON", 0},
              {FLAG(output), "FILE.csv", "write the corrected map", IS_WRITTEN,
               RETINO_OUTPUT_POSITIONS},
              PROBE_FLAGS,
              {FLAG(model), "MODEL", "write the result as a model, for report and apply",
               IS_WRITTEN, RETINO_OUTPUT_MODEL},
              PLOT_FLAG},
    .groups = {{NULL, retino_check_option_set, offsetof(invocation, check)}, INPUT_OPTIONS},
    .run = run,
};
