/* What the commands that fit a model share. */
#include "command.h"
#include "terminal.h"

#include <string.h>
#include <strings.h>

bool check_table_path(const char *name, const char *path) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    if (!path || strcmp(path, "-") == 0 ||
        (extension && (strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".npy") == 0)))
        return true;
    terminal_error("--%s takes FILE.csv or FILE.npy, not '%s'", name, path);
    return false;
}

retino_status present_model(const invocation *call, const retino_model *model) {
    const char *paths[] = {call->output, call->positions, call->codebook, call->model};
    FILE *to = stdout;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (paths[i] && strcmp(paths[i], "-") == 0)
            to = stderr;
    terminal_clear();
    if (!call->quiet)
        print_summary(to, model);
    return RETINO_OK;
}
