#include "io/studies/bids.h"

#include "io/stream/find_paths.h"
#include "platform/text.h"

static const char *const kinds_of_data[] = {"eeg", "ieeg", "meg", "emg", "nirs", "ecephys"};

/* -1 where the recording lacks one. The space of coordinates is a sidecar's own. */
static int count_entities(const char *sidecar, const char *recording) {
    int count = 0;
    for (const char *end; (end = strchr(sidecar, '_')); sidecar = end + 1) {
        const char *own =
            rt_find_bytes(recording, strlen(recording), sidecar, (size_t)(end + 1 - sidecar));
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
    char folder[RT_PATH_SIZE], pattern[64];
    const char *name = rt_file_name(recording);
    snprintf(folder, sizeof folder, "%.*s", (int)(name - recording), recording);
    snprintf(pattern, sizeof pattern, "sub-*%s", ending);
    rt_buffer paths = {0};
    rt_path_list found = {context, arena, &paths};
    rt_visit_matches(folder, pattern, rt_keep_path, &found);
    retino_status status = rt_sort_paths(&found, 0);
    *sidecar = NULL;
    for (int64_t i = 0, most = 0; i < found.count; i++) {
        const char *path = ((const char **)paths.data)[i];
        int count = count_entities(rt_file_name(path), name);
        *sidecar = count > most ? path : *sidecar;
        most = RT_MAX(most, count);
    }
    rt_buffer_free(&paths);
    return status;
}

static bool keep_recording(void *list, const char *path, const char *name) {
    static const char *const extensions[] = {"edf", "bdf", "nwb", "vhdr", "set",  "mefd",
                                             "fif", "ds",  "con", "sqd",  "snirf"};
    const char *suffix = strrchr(name, '_');
    for (int kind = 0; suffix && kind < RT_COUNT_OF(kinds_of_data); kind++)
        for (int i = 0; i < RT_COUNT_OF(extensions); i++) {
            char ending[32];
            snprintf(ending, sizeof ending, "_%s.%s", kinds_of_data[kind], extensions[i]);
            if (strcmp(suffix, ending) == 0)
                return rt_keep_path(list, path, name);
        }
    return true;
}

/* The folder may be the study's, a subject's, a session's or that of one kind of data. Formats that
 * retino does not read are listed too, so that their lines say so. */
retino_status rt_list_recordings(retino_context *context, rt_arena *arena, const char *folder,
                                 rt_buffer *paths, int64_t *count) {
    static const char *const depths[] = {"", "ses-*/", "sub-*/", "sub-*/ses-*/"};
    rt_path_list found = {context, arena, paths, *count};
    rt_visit_matches(folder, "sub-*", keep_recording, &found);
    for (int depth = 0; depth < RT_COUNT_OF(depths); depth++)
        for (int kind = 0; kind < RT_COUNT_OF(kinds_of_data); kind++) {
            char pattern[64];
            snprintf(pattern, sizeof pattern, "%s%s/sub-*", depths[depth], kinds_of_data[kind]);
            rt_visit_matches(folder, pattern, keep_recording, &found);
        }
    RT_CHECK(rt_sort_paths(&found, *count));
    *count = found.count;
    return RETINO_OK;
}
