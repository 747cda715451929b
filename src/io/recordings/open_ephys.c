#include "io/recordings/open_ephys.h"

#include "core/names.h"
#include "core/shape.h"
#include "io/recordings/open_ephys_probe.h"
#include "io/stream/candidates.h"
#include "io/stream/output.h"
#include "io/text/json.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define STRUCTURE "structure.oebin"

/* Gives the path of `name` from the folder that `file` is in, and whether it exists. */
static bool find_near(const char *file, const char *name, char path[PATH_MAX]) {
    const char *slash = strrchr(file, '/');
    snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - file) : 0, file, name);
    return access(path, F_OK) == 0;
}

/* A session's folder holds record nodes, which hold experiments, which hold recordings. */
static void search_folder(const char *folder, char path[PATH_MAX], rt_name_list *found) {
    static const char *const depths[] = {"", "recording*/", "experiment*/recording*/",
                                         "Record*/experiment*/recording*/"};
    char pattern[2 * PATH_MAX + 64], *end = pattern;
    for (const char *letter = folder; *letter && letter < folder + PATH_MAX; *end++ = *letter++)
        if (strchr("*?[\\", *letter))
            *end++ = '\\';
    for (int i = 0; i < RT_COUNT_OF(depths) && found->count == 0; i++) {
        glob_t matches;
        snprintf(end, 64, "/%s" STRUCTURE, depths[i]);
        bool has_matches = glob(pattern, 0, NULL, &matches) == 0;
        for (size_t match = 0; has_matches && match < matches.gl_pathc; match++) {
            snprintf(path, PATH_MAX, "%s", matches.gl_pathv[match]);
            rt_name_list_add(found, path + RT_MIN(strlen(folder) + 1, strlen(path)));
        }
        globfree(&matches);
    }
}

static rt_name_list find_structures(const char *given, char path[PATH_MAX]) {
    rt_name_list found = {0};
    if (rt_has_extension(given, ".oebin"))
        found.count = snprintf(path, PATH_MAX, "%s", given) > 0;
    else if (strcmp(basename(given), "continuous.dat") == 0)
        found.count =
            find_near(given, "../../" STRUCTURE, path) || find_near(given, STRUCTURE, path);
    else
        search_folder(given, path, &found);
    return found;
}

bool rt_is_open_ephys(const char *path) {
    char structure[PATH_MAX];
    return find_structures(path, structure).count > 0;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* The files of a recording with one stream may also have been put side by side. */
static int64_t find_samples(const char *structure, const json_t *stream, bool is_alone,
                            char path[PATH_MAX]) {
    char name[PATH_MAX / 2];
    struct stat facts;
    const char *folder = rt_json_text(stream, "folder_name");
    snprintf(name, sizeof name, "continuous/%.*s/continuous.dat", (int)strcspn(folder, "/\\"),
             folder);
    if (!find_near(structure, name, path) && is_alone &&
        !find_near(structure, "continuous.dat", path))
        find_near(structure, name, path);
    return stat(path, &facts) == 0 ? facts.st_size : -1;
}

static retino_status choose_stream(retino_context *context, const char *given,
                                   const char *structure, const json_t *streams, const char *key,
                                   const json_t **chosen, char samples[PATH_MAX]) {
    bool is_alone = json_array_size(streams) == 1;
    rt_candidates candidates = {structure, key};
    *chosen = NULL;
    for (size_t i = 0; i < json_array_size(streams); i++) {
        const json_t *stream = json_array_get(streams, i);
        int64_t bytes = find_samples(structure, stream, is_alone, samples);
        int64_t channels = (int64_t)json_array_size(json_object_get(stream, "channels"));
        retino_shape shape = rt_shape_2d(RT_MAX(bytes, 0) / RT_MAX(2 * channels, 1), channels);
        char name[256];
        const char *own = rt_json_text(stream, "stream_name");
        own = *own ? own : rt_json_text(stream, "folder_name");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(own, "/"), own);
        if (rt_offer_candidate(&candidates, name, &shape) || (is_alone && !key))
            *chosen = stream;
        if (is_same_file(given, samples)) {
            *chosen = stream;
            snprintf(samples, PATH_MAX, "%s", given);
            return RETINO_OK;
        }
    }
    if (rt_has_extension(given, ".dat"))
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is in no folder that %s names", given,
                       structure);
    if (!is_alone || key)
        RT_CHECK(rt_settle_candidates(context, &candidates));
    find_samples(structure, *chosen, is_alone, samples);
    return RETINO_OK;
}

static bool is_auxiliary(const char *name) {
    return strstr(name, "SYNC") || strstr(name, "AUX") || strstr(name, "ADC");
}

static retino_status list_channels(retino_context *context, const char *structure,
                                   const json_t *stream, rt_channel_table *table) {
    const json_t *channels = json_object_get(stream, "channels");
    RT_CHECK(rt_new_channel_table(
        context, structure, json_number_value(json_object_get(stream, "num_channels")), table));
    if ((size_t)table->count != json_array_size(channels))
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s lists %zu channels, but counts %" PRId64,
                       structure, json_array_size(channels), table->count);
    table->rate = json_number_value(json_object_get(stream, "sample_rate"));
    for (int64_t i = 0; i < table->count; i++) {
        table->names[i] = rt_json_text(json_array_get(channels, (size_t)i), "channel_name");
        table->is_auxiliary[i] = is_auxiliary(table->names[i]);
        table->volts[i] =
            json_number_value(json_object_get(json_array_get(channels, (size_t)i), "bit_volts"));
    }
    /* In a stream of nothing else they are the signals. */
    if (!memchr(table->is_auxiliary, false, (size_t)table->count))
        memset(table->is_auxiliary, false, (size_t)table->count);
    return RETINO_OK;
}

/* Experiment N's settings lie two folders up, and from the second on they carry its number. */
static bool find_settings(const char *structure, char path[PATH_MAX]) {
    char folder[PATH_MAX], name[64] = "../../settings.xml";
    if (find_near(structure, "settings.xml", path))
        return true;
    if (!find_near(structure, "..", path) || !realpath(path, folder) ||
        strncmp(basename(folder), "experiment", 10) != 0)
        return find_near(structure, name, path);
    long experiment = strtol(basename(folder) + 10, NULL, 10);
    if (experiment > 1)
        snprintf(name, sizeof name, "../../settings_%ld.xml", experiment);
    return find_near(structure, name, path);
}

retino_status rt_open_open_ephys(retino_context *context, const char *path, const char *key,
                                 retino_source **source) {
    retino_status status;
    char structure[PATH_MAX], samples[PATH_MAX], settings[PATH_MAX];
    rt_name_list found = find_structures(path, structure);
    if (found.count != 1)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s holds several recordings; name one: %s", path,
                       rt_name_list_text(&found));
    rt_channel_table table = {0};
    json_t *document = NULL;
    const json_t *stream;
    rt_stream *file;
    RT_CHECK(rt_stream_open(context, structure, false, &file));
    RT_TRY(rt_read_json(context, file, &document));
    RT_TRY(choose_stream(context, path, structure, json_object_get(document, "continuous"), key,
                         &stream, samples));
    RT_TRY(list_channels(context, structure, stream, &table));
    if (find_settings(structure, settings))
        RT_TRY(rt_read_open_ephys_probe(
            context, settings, json_integer_value(json_object_get(stream, "source_processor_id")),
            rt_json_text(stream, "stream_name"), &table));
    status = rt_open_interleaved(context, samples, &table, source);
cleanup:
    rt_channel_table_free(&table);
    json_decref(document);
    rt_stream_close(file);
    return status;
}
