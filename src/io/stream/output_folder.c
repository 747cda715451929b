/* A new folder is written beside its place and renamed. One that exists may be a mount point, or
 * the user's working folder, so it stays, and the files move up from a hidden folder inside it. */
#include "io/stream/output_folder.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Passes over what a killed process left. */
static const char *next_name(DIR *listing) {
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            strncmp(entry->d_name, RT_TEMPORARY_PREFIX, strlen(RT_TEMPORARY_PREFIX)) != 0)
            return entry->d_name;
    return NULL;
}

retino_status rt_output_folder_open(retino_context *context, const char *path,
                                    rt_output_folder *folder) {
    DIR *listing = opendir(path);
    if (!listing && errno != ENOENT)
        return rt_cannot_write(context, path, errno);
    const char *held = listing ? next_name(listing) : NULL;
    retino_status status =
        held ? RT_FAIL(context, RETINO_IO_ERROR,
                       "%s already holds files, such as '%s'; name a new or empty folder", path,
                       held)
             : RETINO_OK;
    folder->is_new = !listing;
    if (listing)
        closedir(listing);
    RT_CHECK(status);
    int length = (int)strlen(path);
    while (length > 0 && path[length - 1] == '/')
        length--;
    snprintf(folder->target, PATH_MAX, "%.*s%s", length, path, folder->is_new ? "" : "/");
    for (int attempt = 0; attempt < RT_NAMES_TRIED; attempt++) {
        rt_name_temporary(folder->target, attempt, folder->temporary);
        if (mkdir(folder->temporary, 0777) == 0)
            return RETINO_OK;
        if (errno != EEXIST)
            break;
    }
    return rt_cannot_write(context, path, errno);
}

/* Returns the first errno. */
static int move_up(const rt_output_folder *folder) {
    DIR *listing = opendir(folder->temporary);
    if (!listing)
        return errno;
    int error = 0;
    for (const char *name; !error && (name = next_name(listing));) {
        char above[NAME_MAX + 4];
        snprintf(above, sizeof above, "../%s", name);
        error = renameat(dirfd(listing), name, dirfd(listing), above) == 0 ? 0 : errno;
    }
    closedir(listing);
    return error;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    remove(path);
    return 0;
}

retino_status rt_output_folder_close(retino_context *context, const rt_output_folder *folder,
                                     retino_status status) {
    if (status == RETINO_OK)
        status = rt_poll_now(context);
    if (status == RETINO_OK && folder->is_new) {
        if (rename(folder->temporary, folder->target) == 0)
            return RETINO_OK;
        status = rt_cannot_write(context, folder->target, errno);
    }
    int error = status == RETINO_OK ? move_up(folder) : 0;
    /* The walk needs memory, which may be what ran out. */
    if (rmdir(folder->temporary) != 0)
        nftw(folder->temporary, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return status == RETINO_OK && error ? rt_cannot_write(context, folder->target, error) : status;
}
