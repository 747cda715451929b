#include "io/recordings/open_ephys.h"

#include "core/names.h"
#include "core/shape.h"
#include "io/recordings/open_ephys_probe.h"
#include "io/stream/candidates.h"
#include "io/stream/output.h"
#include "io/text/json.h"

#include "io/stream/find_paths.h"

#include <stdlib.h>

#define STRUCTURE "structure.oebin"

/* Gives the path of `name` from the folder that `file` is in, and whether it exists. */
static bool find_near(const char *file, const char *name, char path[RT_PATH_SIZE]) {
    snprintf(path, RT_PATH_SIZE, "%.*s%s", (int)(rt_file_name(file) - file), file, name);
    return rt_exists(path);
}

typedef struct structures {
    size_t folder_length;
    char *last_path;
    rt_name_list *found;
} structures;

static bool add_structure(void *user, const char *path, const char *name) {
    (void)name;
    const structures *self = user;
    const char *below = path + self->folder_length;
    snprintf(self->last_path, RT_PATH_SIZE, "%s", path);
    rt_name_list_add(self->found, below + strspn(below, rt_path_separators));
    return true;
}

/* A session's folder holds record nodes, which hold experiments, which hold recordings. */
static void search_folder(const char *folder, char path[RT_PATH_SIZE], rt_name_list *found) {
    static const char *const depths[] = {"", "recording*/", "experiment*/recording*/",
                                         "Record*/experiment*/recording*/"};
    for (int i = 0; i < RT_COUNT_OF(depths) && found->count == 0; i++) {
        char pattern[64];
        snprintf(pattern, sizeof pattern, "%s" STRUCTURE, depths[i]);
        rt_visit_matches(folder, pattern, add_structure,
                         &(structures){strlen(folder), path, found});
    }
}

static rt_name_list find_structures(const char *given, char path[RT_PATH_SIZE]) {
    rt_name_list found = {0};
    if (rt_has_extension(given, ".oebin"))
        found.count = snprintf(path, RT_PATH_SIZE, "%s", given) > 0;
    else if (strcmp(rt_file_name(given), "continuous.dat") == 0)
        found.count =
            find_near(given, "../../" STRUCTURE, path) || find_near(given, STRUCTURE, path);
    else
        search_folder(given, path, &found);
    return found;
}

bool rt_is_open_ephys(const char *path) {
    char structure[RT_PATH_SIZE];
    return find_structures(path, structure).count > 0;
}

static bool is_same_file(const char *a, const char *b) {
    rt_file_facts first, second;
    return rt_facts_of_path(a, &first) && rt_facts_of_path(b, &second) &&
           first.device == second.device && first.inode == second.inode;
}

/* The files of a recording with one stream may also have been put side by side. */
static int64_t find_samples(const char *structure, const json_t *stream, bool is_alone,
                            char path[RT_PATH_SIZE]) {
    char name[RT_PATH_SIZE / 2];
    rt_file_facts facts;
    const char *folder = rt_json_text(stream, "folder_name");
    snprintf(name, sizeof name, "continuous/%.*s/continuous.dat", (int)strcspn(folder, "/\\"),
             folder);
    if (!find_near(structure, name, path) && is_alone &&
        !find_near(structure, "continuous.dat", path))
        find_near(structure, name, path);
    return rt_facts_of_path(path, &facts) ? facts.size : -1;
}

static retino_status choose_stream(retino_context *context, const char *given,
                                   const char *structure, const json_t *streams, const char *key,
                                   const json_t **chosen, char samples[RT_PATH_SIZE]) {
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
            snprintf(samples, RT_PATH_SIZE, "%s", given);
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
static bool find_settings(const char *structure, char path[RT_PATH_SIZE]) {
    char folder[RT_PATH_SIZE], name[64] = "../../settings.xml";
    if (find_near(structure, "settings.xml", path))
        return true;
    if (!find_near(structure, "..", path) || !rt_resolve_path(path, folder) ||
        strncmp(rt_file_name(folder), "experiment", 10) != 0)
        return find_near(structure, name, path);
    long experiment = strtol(rt_file_name(folder) + 10, NULL, 10);
    if (experiment > 1)
        snprintf(name, sizeof name, "../../settings_%ld.xml", experiment);
    return find_near(structure, name, path);
}

retino_status rt_open_open_ephys(retino_context *context, const char *path, const char *key,
                                 retino_source **source) {
    retino_status status;
    char structure[RT_PATH_SIZE], samples[RT_PATH_SIZE], settings[RT_PATH_SIZE];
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
