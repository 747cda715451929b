/* Picks the reader for a file and the writer for a name. */
#include "core/options.h"
#include "io/formats.h"
#include "io/output.h"

#include <string.h>
#include <sys/stat.h>

#define FIELD(name) offsetof(retino_read_options, name)

static const retino_option read_options[] = {
    {"transpose", RETINO_OPTION_FLAG, FIELD(transpose),
     .help = "swap rows and columns, for a file with one example per column"},
    {"separator", RETINO_OPTION_CHOICE, FIELD(separator), .help = "what parts a text table's cells",
     .choices = (const char *const[]){"auto", "tab", "semicolon", "pipe", "comma", "space", NULL}},
    {"decimal", RETINO_OPTION_CHOICE, FIELD(decimal), .help = "the decimal mark",
     .choices = (const char *const[]){"auto", "point", "comma", NULL}},
    {"header", RETINO_OPTION_CHOICE, FIELD(header), .help = "whether the first row holds names",
     .choices = (const char *const[]){"auto", "yes", "no", NULL}},
    {"skip", RETINO_OPTION_INTEGER, FIELD(skip), "N", "lines to pass over above the table",
     .fallback = -1, .maximum = RT_OPTION_LIMIT},
    {"label", RETINO_OPTION_TEXT, FIELD(label), "COLUMNS",
     .help = "columns to carry as text, not as data: names or numbers from 0, with commas between"},
    {"drop", RETINO_OPTION_TEXT, FIELD(drop), "COLUMNS", .help = "columns to leave out"},
    {"keep", RETINO_OPTION_TEXT, FIELD(keep), "COLUMNS",
     .help = "columns to read as data, whatever they look like"},
    {"encoding", RETINO_OPTION_TEXT, FIELD(encoding), "NAME",
     .help = "of text that is not UTF-8, such as windows-1252 or utf-16"},
};

static const retino_option_set read_option_set = {sizeof(retino_read_options), read_options,
                                                  RT_COUNT_OF(read_options)};

const retino_option_set *retino_read_option_set(void) {
    return &read_option_set;
}

void retino_read_options_init(retino_read_options *options, size_t size) {
    rt_options_init(&read_option_set, options, size);
}

static retino_status open_file(retino_context *context, const char *path,
                               const retino_read_options *options, retino_source **source) {
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, &stream));
    if (!rt_is_npy(stream) && !rt_is_idx(stream))
        return rt_open_text_table(context, stream, options, source);
    if (options->label || options->drop) {
        rt_stream_close(stream);
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "%s is an array; --label and --drop choose the columns of tables", path);
    }
    return rt_is_npy(stream) ? rt_open_npy(context, stream, source)
                             : rt_open_idx(context, stream, source);
}

retino_status retino_source_open(retino_context *context, const char *const *paths, int64_t count,
                                 const retino_read_options *given, retino_source **source) {
    retino_read_options options;
    *source = NULL;
    RT_CHECK(rt_options_adopt(context, &read_option_set, given, &options));
    if (count < 1)
        return RT_FAIL(context, RETINO_BAD_OPTION, "no input file was named");

    retino_status status;
    rt_arena arena = {0};
    int64_t opened = 0;
    retino_source **parts = RT_NEW(context, &arena, retino_source *, count);
    RT_TRY(arena.status);
    for (; opened < count; opened++) {
        RT_TRY(open_file(context, paths[opened], &options, &parts[opened]));
        if (options.transpose)
            RT_TRY(rt_transpose(context, parts[opened], &parts[opened]));
    }
    opened = 0;
    if (count == 1)
        *source = parts[0];
    else
        status = rt_chain(context, parts, count, source);
cleanup:
    while (opened > 0)
        retino_source_free(parts[--opened]);
    rt_arena_free(&arena);
    return status;
}

retino_status retino_source_write(retino_context *context, retino_source *source,
                                  const char *path) {
    struct stat facts;
    size_t length = strlen(path);
    if ((length > 0 && path[length - 1] == '/') ||
        (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)))
        return rt_write_pngs(context, source, path);
    if (rt_has_extension(path, ".npy"))
        return rt_write_npy(context, source, path);
    if (rt_has_extension(path, ".csv") || strcmp(path, "-") == 0)
        return rt_write_csv(context, source, path);
    return RT_FAIL(context, RETINO_BAD_OPTION,
                   "cannot tell what to write to '%s': end it in .npy, in .csv, or in / for a "
                   "folder of PNGs",
                   path);
}
