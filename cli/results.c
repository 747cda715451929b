/* What the commands that fit a model share. */
#include "command.h"
#include "terminal.h"

#include <string.h>

retino_status present_model(const invocation *call, const retino_model *model) {
    const char *paths[] = {call->output, call->positions, call->codebook, call->model};
    FILE *to = stdout;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (paths[i] && strcmp(paths[i], "-") == 0)
            to = stderr;
    retino_status status =
        call->plot ? retino_report_write(call->context, model, NULL, call->plot) : RETINO_OK;
    terminal_clear();
    if (!call->quiet)
        print_summary(to, model);
    return status;
}
