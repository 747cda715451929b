#include "io/stream/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/stream/guard.h"

retino_status rt_cannot_write(retino_context *context, const char *path, int error) {
    return RT_FAIL(context, RETINO_IO_ERROR, "cannot write %s: %s", path, strerror(error));
}

void rt_name_temporary(const char *target, int attempt, char temporary[PATH_MAX]) {
    const char *slash = strrchr(target, '/');
    snprintf(temporary, PATH_MAX, "%.*s" RT_TEMPORARY_PREFIX "%d-%d.tmp",
             slash ? (int)(slash + 1 - target) : 0, target, (int)getpid(), attempt);
}

/* mkstemp() would do, but it ignores the user's umask. */
static FILE *create_beside(rt_output *output) {
    for (int attempt = 0; attempt < RT_NAMES_TRIED; attempt++) {
        rt_name_temporary(output->target, attempt, output->temporary);
        FILE *file = fopen(output->temporary, "wbxe");
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

retino_status rt_output_open(retino_context *context, const char *path, rt_file_kind kind,
                             rt_output *output) {
    *output = (rt_output){.name = path};
    RT_CHECK(rt_guard_output(context, path, kind));
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->file = fdopen(dup(STDOUT_FILENO), "wb");
    } else if (exists && !S_ISREG(old.st_mode)) {
        output->file = fopen(path, "wbe");
    } else if (exists) {
        /* The file behind a link is replaced, not the link, and it keeps its permissions. */
        if (access(path, W_OK) == 0 && realpath(path, output->target))
            output->file = create_beside(output);
        if (output->file)
            fchmod(fileno(output->file), old.st_mode & 0777);
    } else if (errno == ENOENT) {
        snprintf(output->target, PATH_MAX, "%s", path);
        output->file = create_beside(output);
    }
    return output->file ? RETINO_OK : rt_cannot_write(context, output->name, errno);
}

void rt_output_write(rt_output *output, const void *bytes, size_t size) {
    if (!output->error && size > 0 && fwrite(bytes, 1, size, output->file) != size)
        output->error = errno;
}

void rt_output_print(rt_output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!output->error && vfprintf(output->file, format, arguments) < 0)
        output->error = errno;
    va_end(arguments);
}

void rt_output_rewind(rt_output *output) {
    if (!output->error && fseek(output->file, 0, SEEK_SET) != 0)
        output->error = errno;
}

retino_status rt_output_close(retino_context *context, rt_output *output, retino_status status) {
    if (!output->file)
        return status;
    if (fclose(output->file) != 0 && !output->error)
        output->error = errno;
    /* Ctrl-C also ends the program that feeds a pipe, which looks like the end of the input. */
    if (status == RETINO_OK)
        status = rt_poll_now(context);
    if (status == RETINO_OK && !output->error && *output->temporary &&
        rename(output->temporary, output->target) != 0)
        output->error = errno;
    if (status == RETINO_OK && output->error)
        status = rt_cannot_write(context, output->name, output->error);
    if (status != RETINO_OK && *output->temporary)
        unlink(output->temporary);
    return status;
}
