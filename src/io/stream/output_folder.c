/* A new folder is written beside its place and renamed. One that exists may be a mount point, or
 * the user's working folder, so it stays, and the files move up from a hidden folder inside it. */
#include "io/stream/output_folder.h"

#include <errno.h>
#include <string.h>

/* Passes over what a killed process left. */
static bool find_held(void *held, const char *path, const char *name) {
    (void)path;
    if (strncmp(name, RT_TEMPORARY_PREFIX, strlen(RT_TEMPORARY_PREFIX)) == 0)
        return true;
    snprintf(held, RT_PATH_SIZE, "%s", name);
    return false;
}

retino_status rt_output_folder_open(retino_context *context, const char *path,
                                    rt_output_folder *folder) {
    char held[RT_PATH_SIZE] = "";
    folder->is_new = !rt_list_folder(path, find_held, held);
    if (folder->is_new && errno != ENOENT)
        return rt_cannot_write(context, path, errno);
    if (*held)
        return RT_FAIL(context, RETINO_IO_ERROR,
                       "%s already holds files, such as '%s'; name a new or empty folder", path,
                       held);
    int length = (int)rt_trimmed_path_length(path);
    snprintf(folder->target, RT_PATH_SIZE, "%.*s%s", length, path, folder->is_new ? "" : "/");
    for (int attempt = 0; attempt < RT_NAMES_TRIED; attempt++) {
        rt_name_temporary(folder->target, attempt, folder->temporary);
        if (rt_make_folder(folder->temporary))
            return RETINO_OK;
        if (errno != EEXIST)
            break;
    }
    return rt_cannot_write(context, path, errno);
}

typedef struct move {
    const char *target;
    int error;
} move;

static bool move_entry(void *user, const char *path, const char *name) {
    move *self = user;
    char above[2 * RT_PATH_SIZE];
    snprintf(above, sizeof above, "%s%s", self->target, name);
    self->error = rt_rename(path, above) ? 0 : errno;
    return !self->error;
}

/* Returns the first errno. */
static int move_up(const rt_output_folder *folder) {
    move job = {folder->target};
    return rt_list_folder(folder->temporary, move_entry, &job) ? job.error : errno;
}

retino_status rt_output_folder_close(retino_context *context, const rt_output_folder *folder,
                                     retino_status status) {
    if (status == RETINO_OK)
        status = rt_poll_now(context);
    if (status == RETINO_OK && folder->is_new) {
        if (rt_rename(folder->temporary, folder->target))
            return RETINO_OK;
        status = rt_cannot_write(context, folder->target, errno);
    }
    int error = status == RETINO_OK ? move_up(folder) : 0;
    rt_remove(folder->temporary);
    return status == RETINO_OK && error ? rt_cannot_write(context, folder->target, error) : status;
}
