#include "io/stream/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/stream/guard.h"

retino_status rt_cannot_write(retino_context *context, const char *path, int error) {
    return RT_FAIL(context, RETINO_IO_ERROR, "cannot write %s: %s", path, strerror(error));
}

void rt_name_temporary(const char *target, int attempt, char temporary[RT_PATH_SIZE]) {
    snprintf(temporary, RT_PATH_SIZE, "%.*s" RT_TEMPORARY_PREFIX "%d-%d.tmp",
             (int)(rt_file_name(target) - target), target, rt_process_id(), attempt);
}

/* mkstemp() would do, but it ignores the user's umask. */
static FILE *create_beside(rt_output *output) {
    for (int attempt = 0; attempt < RT_NAMES_TRIED; attempt++) {
        rt_name_temporary(output->target, attempt, output->temporary);
        FILE *file = rt_open_path(output->temporary, RT_TO_CREATE);
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

retino_status rt_output_open(retino_context *context, const char *path, rt_file_kind kind,
                             rt_output *output) {
    *output = (rt_output){.name = path};
    RT_CHECK(rt_guard_output(context, path, kind));
    rt_file_facts old;
    bool exists = rt_facts_of_path(path, &old);
    if (strcmp(path, "-") == 0) {
        output->name = "standard output";
        output->file = fdopen(dup(STDOUT_FILENO), "wb");
    } else if (exists && !old.is_file) {
        output->file = rt_open_path(path, RT_TO_WRITE);
    } else if (exists) {
        /* The file behind a link is replaced, not the link, and it keeps its permissions. */
        if (rt_is_writable(path) && rt_resolve_path(path, output->target))
            output->file = create_beside(output);
        if (output->file)
            rt_set_permissions(output->file, old.permissions);
    } else if (errno == ENOENT) {
        snprintf(output->target, RT_PATH_SIZE, "%s", path);
        output->file = create_beside(output);
    }
    return output->file ? RETINO_OK : rt_cannot_write(context, output->name, errno);
}

/* Room in memory for `size` more bytes and a zero, or NULL. */
static char *make_room(rt_output *output, size_t size) {
    if (output->size + size >= output->capacity) {
        size_t capacity = 2 * (output->size + size) + BUFSIZ;
        char *grown = realloc(output->bytes, capacity);
        if (!grown) {
            output->error = ENOMEM;
            return NULL;
        }
        output->bytes = grown;
        output->capacity = capacity;
    }
    output->bytes[output->size + size] = 0;
    return output->bytes + output->size;
}

void rt_output_write(rt_output *output, const void *bytes, size_t size) {
    if (output->error || size == 0)
        return;
    char *room = output->file ? NULL : make_room(output, size);
    if (room)
        memcpy(room, bytes, size);
    else if (output->file && fwrite(bytes, 1, size, output->file) != size)
        output->error = errno;
    output->size += output->error ? 0 : size;
}

void rt_output_print(rt_output *output, const char *format, ...) {
    if (output->error)
        return;
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int size = output->file ? vfprintf(output->file, format, arguments)
                            : vsnprintf(NULL, 0, format, arguments);
    char *room = output->file || size < 0 ? NULL : make_room(output, (size_t)size);
    if (room)
        vsnprintf(room, (size_t)size + 1, format, again);
    else if (size < 0)
        output->error = errno;
    output->size += output->error ? 0 : (size_t)size;
    va_end(again);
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
        !rt_rename(output->temporary, output->target))
        output->error = errno;
    if (status == RETINO_OK && output->error)
        status = rt_cannot_write(context, output->name, output->error);
    if (status != RETINO_OK && *output->temporary)
        rt_remove(output->temporary);
    return status;
}
