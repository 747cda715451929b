/* Any bytes as an input file, as a model and as places. The first byte picks the read options.
 * Bytes that begin with "====" are a folder of files, for the formats that go by their names. */
#include <retino/retino.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

enum {
    MOST_VALUES = 1 << 22
};

static void drain(retino_context *context, retino_source *source) {
    const void *data;
    int64_t rows, values = 0;
    while (values < MOST_VALUES &&
           retino_source_read(context, source, 3, &data, &rows) == RETINO_OK && rows > 0)
        values += rows * retino_source_columns(source);
}

static void read_table(retino_context *context, const char *path, uint8_t choices,
                       bool are_distances) {
    retino_read_options options;
    retino_read_options_init(&options, sizeof options);
    options.distances = are_distances;
    options.separator = (choices & 7) % 6;
    options.header = (choices >> 3 & 3) % 3;
    options.encoding = choices & 32 ? "latin1" : NULL;
    options.key = choices & 64 ? "X" : NULL;
    options.label = choices & 128 ? "1" : NULL;
    retino_source *source;
    if (retino_source_open(context, &path, 1, &options, &source) != RETINO_OK)
        return;
    drain(context, source);
    if (retino_source_rewind(context, source) == RETINO_OK)
        drain(context, source);
    retino_source_free(source);
}

/* A model that loads must also be safe to use. */
static void read_model(retino_context *context, const char *path) {
    static const float rows[3 * 256] = {1, 2, 3};
    retino_model *model;
    if (retino_model_load(context, path, &model) != RETINO_OK)
        return;
    double columns = retino_model_number(model, "columns");
    retino_source *input = NULL, *output = NULL;
    if (columns >= 1 && columns <= 256 &&
        retino_source_from_memory(context, rows, RETINO_FLOAT32, 3, (int64_t)columns, &input) ==
            RETINO_OK &&
        retino_model_apply(context, model, input, NULL, &output) == RETINO_OK)
        drain(context, output);
    retino_source_free(output);
    retino_source_free(input);
    retino_model_free(model);
}

/* Places that open must also be safe as sites, as anchors and as a map. */
static void read_places(retino_context *context, const char *path, uint8_t choices) {
    enum {
        ROWS = 40,
        COLUMNS = 4
    };
    float table[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            table[row][column] = (float)(row + (row * row + column * row) % 7);
    retino_places *places;
    retino_source *source = NULL;
    retino_model *model = NULL;
    if (retino_places_open(context, path, &places) != RETINO_OK)
        return;
    retino_layout_options options;
    retino_layout_options_init(&options, sizeof options);
    options.effort = RETINO_EFFORT_QUICK;
    options.hex = choices & 1;
    options.sites = choices & 2 ? NULL : places;
    options.anchors = choices & 4 ? NULL : places;
    if (retino_source_from_memory(context, table, RETINO_FLOAT32, ROWS, COLUMNS, &source) ==
        RETINO_OK)
        (void)(choices & 8 ? retino_check(context, source, places, NULL, &model)
                           : retino_layout_fit(context, source, &options, &model));
    retino_model_free(model);
    retino_source_free(source);
    retino_places_free(places);
}

/* Each mark starts a line with one of the names, and that file's content follows. */
static void read_folder(retino_context *context, const char *at, const char *end, uint8_t choices) {
    static const char *const names[] = {"a.bin",           "a.meta",       "continuous.dat",
                                        "structure.oebin", "settings.xml", "a.prb",
                                        "a.sfp",           "a.elc"};
    enum {
        NAMES = sizeof names / sizeof *names
    };
    char folder[] = "/tmp/retino-fuzz-XXXXXX", paths[NAMES][64];
    if (!mkdtemp(folder))
        abort();
    for (int i = 0; i < NAMES; i++) {
        char mark[32];
        size_t length = (size_t)snprintf(mark, sizeof mark, "====%s\n", names[i]);
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
        const char *begin = memmem(at, (size_t)(end - at), mark, length);
        FILE *file = begin ? fopen(paths[i], "wb") : NULL;
        if (!file)
            continue;
        begin += length;
        const char *stop = memmem(begin, (size_t)(end - begin), "====", 4);
        fwrite(begin, 1, (size_t)((stop ? stop : end) - begin), file);
        fclose(file);
    }
    for (int i = 0; i < NAMES; i++) {
        read_table(context, paths[i], choices, false);
        read_places(context, paths[i], choices);
    }
    for (int i = 0; i < NAMES; i++)
        unlink(paths[i]);
    rmdir(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return 0;
    char path[32];
    int file = memfd_create("input", 0);
    retino_context *context = retino_context_new();
    if (file < 0 || !context)
        abort();
    fuzz_write_file(file, bytes + 1, size - 1);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    retino_context_set_threads(context, 1);
    if (size > 5 && memcmp(bytes + 1, "====", 4) == 0)
        read_folder(context, (const char *)bytes + 1, (const char *)bytes + size, bytes[0]);
    read_table(context, path, bytes[0], false);
    read_table(context, path, bytes[0], true);
    read_model(context, path);
    read_places(context, path, bytes[0]);
    retino_context_free(context);
    close(file);
    return 0;
}
