#include "io/studies/bids.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The folder's name stands for itself, whatever signs it holds. */
static retino_status find_files(retino_context *context, const char *folder, size_t length,
                                const char *pattern, glob_t *found) {
    char whole[3 * PATH_MAX], *end = whole;
    for (size_t i = 0; i < RT_MIN(length, PATH_MAX); i++) {
        *end = '\\';
        end += strchr("*?[]{},\\", folder[i]) != NULL;
        *end++ = folder[i];
    }
    snprintf(end, PATH_MAX, "%s", pattern);
    if (glob(whole, GLOB_BRACE, NULL, found) == GLOB_NOSPACE)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory while listing %.*s", (int)length,
                       folder);
    return RETINO_OK;
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* -1 where the recording lacks one. The space of coordinates is a sidecar's own. */
static int count_entities(const char *sidecar, const char *recording) {
    int count = 0;
    for (const char *end; (end = strchr(sidecar, '_')); sidecar = end + 1) {
        const char *own =
            memmem(recording, strlen(recording), sidecar, (size_t)(end + 1 - sidecar));
        if (strncmp(sidecar, "space-", 6) == 0)
            continue;
        if (!own || (own > recording && own[-1] != '_'))
            return -1;
        count++;
    }
    return count;
}

retino_status rt_find_sidecar(retino_context *context, rt_arena *arena, const char *recording,
                              const char *ending, const char **sidecar) {
    glob_t found = {0};
    char pattern[64];
    const char *name = base_name(recording), *best = NULL;
    snprintf(pattern, sizeof pattern, "sub-*%s", ending);
    retino_status status =
        find_files(context, recording, (size_t)(name - recording), pattern, &found);
    for (size_t i = 0, most = 0; i < found.gl_pathc; i++) {
        int count = count_entities(base_name(found.gl_pathv[i]), name);
        if (count > (int)most) {
            best = found.gl_pathv[i];
            most = (size_t)count;
        }
    }
    *sidecar = best ? rt_copy_text(context, arena, best) : NULL;
    globfree(&found);
    return status != RETINO_OK ? status : arena->status;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The folder may be the study's, a subject's, a session's or that of one kind of data. Formats that
 * retino does not read are listed too, so that their lines say so. */
retino_status rt_list_recordings(retino_context *context, rt_arena *arena, const char *folder,
                                 rt_buffer *paths, int64_t *count) {
    retino_status status;
    glob_t found = {0};
    size_t length = strlen(folder);
    RT_TRY(find_files(
        context, folder, length - (length > 0 && folder[length - 1] == '/'),
        "/{,{,sub-*/}{,ses-*/}{eeg,ieeg,meg,emg,nirs,ecephys}/}"
        "sub-*_{eeg,ieeg,meg,emg,nirs,ecephys}.{edf,bdf,nwb,vhdr,set,mefd,fif,ds,con,sqd,snirf}",
        &found));
    RT_TRY(
        rt_buffer_reserve(context, paths, *count + (int64_t)found.gl_pathc + 1, 1, sizeof(char *)));
    if (found.gl_pathc > 0)
        qsort((void *)found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_paths);
    for (size_t i = 0; i < found.gl_pathc; i++)
        ((const char **)paths->data)[(*count)++] = rt_copy_text(context, arena, found.gl_pathv[i]);
    status = arena->status;
cleanup:
    globfree(&found);
    return status;
}
