/* What the commands that fit a model share. */
#include "command.h"
#include "terminal.h"

#include <string.h>

retino_status check_probes(const invocation *call, int64_t axes, int64_t channels) {
    int most_axes = call->kilosort ? 2 : 3;
    if ((!call->probe && !call->kilosort) || (axes <= most_axes && channels <= 1))
        return RETINO_OK;
    terminal_error("%s: this kind of probe has at most %d axes, and one column at each place",
                   call->kilosort ? call->kilosort : call->probe, most_axes);
    return RETINO_BAD_OPTION;
}

retino_status write_probes(const invocation *call, const retino_model *model) {
    retino_status status =
        call->probe ? retino_probe_write(call->context, model, call->probe) : RETINO_OK;
    return status == RETINO_OK && call->kilosort
               ? retino_kilosort_write(call->context, model, call->kilosort)
               : status;
}

FILE *summary_stream(const invocation *call) {
    const char *paths[] = {call->output, call->positions, call->codebook, call->model,
                           call->edges,  call->probe,     call->kilosort, call->channels};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (paths[i] && strcmp(paths[i], "-") == 0)
            return stderr;
    return stdout;
}

retino_status present_model(const invocation *call, const retino_model *model) {
    retino_status status =
        call->plot ? retino_report_write(call->context, model, NULL, call->plot) : RETINO_OK;
    terminal_clear();
    if (!call->quiet)
        print_summary(summary_stream(call), model);
    return status;
}
