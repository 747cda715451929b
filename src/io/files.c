/* The options of reading, and the steps from a list of files to one table. */
#include "core/options.h"
#include "io/adapters/adapters.h"
#include "io/detect.h"
#include "io/distances/distance_forms.h"
#include "io/pictures/pictures.h"
#include "io/text/numbers.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define FIELD(name) offsetof(retino_read_options, name)

static const retino_option read_options[] = {
    {"transpose", RETINO_OPTION_FLAG, FIELD(transpose),
     .help = "swap rows and columns, for a file with one example per column"},
    {"channel-axis", RETINO_OPTION_INTEGER, FIELD(channel_axis), "N",
     "of an array of 3 axes, such as shots: the axis, from 0, that holds the channels",
     .fallback = -1, .maximum = 2},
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
    {"key", RETINO_OPTION_TEXT, FIELD(key), "NAME",
     .help = "the array, sheet or variable to read from a file that holds several"},
    {"raw", RETINO_OPTION_CHOICE, FIELD(raw), .help = "the file is bare values of this type",
     .choices = (const char *const[]){"no", "uint8", "int8", "uint16", "int16", "uint32", "int32",
                                      "uint64", "int64", "float16", "float32", "float64", NULL}},
    {"raw-channels", RETINO_OPTION_INTEGER, FIELD(raw_channels), "N",
     "how many interleaved channels it has", 0, 1, RETINO_MAX_COLUMNS, NULL},
    {"raw-offset", RETINO_OPTION_INTEGER, FIELD(raw_offset), "BYTES",
     "the header to pass over in it", .maximum = RT_OPTION_LIMIT},
    {"raw-big-endian", RETINO_OPTION_FLAG, FIELD(raw_big_endian),
     .help = "its values have their high byte first"},
    {"rows", RETINO_OPTION_TEXT, FIELD(rows), "START:STOP[:STEP]",
     .help = "read only these rows, counting from 0 and without STOP, as in Python"},
    {"columns", RETINO_OPTION_TEXT, FIELD(columns), "LIST",
     .help = "read only these columns: names, numbers from 0, and ranges such as 0-383 or 0:384, "
             "with commas between"},
    {"missing", RETINO_OPTION_TEXT, FIELD(missing), "VALUES",
     .help = "numbers that stand for a missing value, with commas between; or none, if all are "
             "real (default: fill values such as -9999, where they are beyond doubt)"},
};

static const retino_option_set read_option_set = {sizeof(retino_read_options), read_options,
                                                  RT_COUNT_OF(read_options)};

const retino_option_set *retino_read_option_set(void) {
    return &read_option_set;
}

void retino_read_options_init(retino_read_options *options, size_t size) {
    rt_options_init(&read_option_set, options, size);
}

/* Frees the source when it fails. */
static retino_status reshape(retino_context *context, const retino_read_options *options,
                             retino_source **source) {
    if (options->channel_axis >= 0)
        RT_CHECK(rt_join_shots(context, *source, options->channel_axis, source));
    const retino_source *whole = *source;
    retino_read_options own = *options;
    if (options->keep && !whole->has_chosen_columns && !whole->is_auxiliary) {
        rt_note(context, RETINO_WARNING,
                "--keep %.60s does nothing, as all the columns of %s are data; --columns chooses "
                "among them",
                options->keep, whole->name);
        own.keep = NULL;
    }
    if ((options->label || options->drop || whole->is_auxiliary) && !whole->has_chosen_columns)
        RT_CHECK(rt_select_columns(context, *source, &own, source));
    return options->transpose ? rt_transpose(context, *source, source) : RETINO_OK;
}

static retino_status open_whole(retino_context *context, const char *const *paths, int64_t count,
                                const retino_read_options *options, retino_source **source) {
    if (!options->raw && !rt_is_table_folder(paths[0]) && rt_holds_pictures(paths[0])) {
        RT_CHECK(rt_open_pictures(context, paths, count, options->key, source));
        return reshape(context, options, source);
    }

    retino_status status;
    rt_arena arena = {0};
    int64_t opened = 0;
    bool is_sparse = false;
    retino_source **parts = RT_NEW(context, &arena, retino_source *, count);
    RT_TRY(arena.status);
    for (; opened < count; opened++) {
        retino_read_options own = *options;
        if (opened > 0 && parts[0]->column_names) {
            own.names = parts[0]->column_names;
            own.name_count = parts[0]->columns;
        }
        RT_TRY(rt_open_file(context, paths[opened], &own, &parts[opened]));
        is_sparse |= parts[opened]->is_sparse;
        RT_TRY(reshape(context, &own, &parts[opened]));
    }
    opened = 0;
    if (count == 1)
        *source = parts[0];
    else
        RT_TRY(rt_chain(context, parts, count, source));
    (*source)->is_sparse = is_sparse;
cleanup:
    while (opened > 0)
        retino_source_free(parts[--opened]);
    rt_arena_free(&arena);
    return status;
}

static retino_status parse_missing(retino_context *context, const char *text,
                                   retino_missing *missing) {
    *missing = (retino_missing){.is_stated = true};
    if (strcasecmp(text, "none") == 0)
        return RETINO_OK;
    for (const char *at = text, *end = strchr(text, 0); missing->count < RETINO_MAX_FILL_VALUES;
         at++) {
        double *value = &missing->values[missing->count++];
        const char *first = at + strspn(at, " ");
        at = rt_parse_number(first, end, '.', value);
        if (at == first || isnan(*value) || (at < end && *at != ','))
            break;
        if (at == end)
            return RETINO_OK;
    }
    return RT_FAIL(context, RETINO_BAD_OPTION,
                   "--missing takes none, or up to %d numbers with commas between, not '%.60s'",
                   RETINO_MAX_FILL_VALUES, text);
}

/* Frees the source when it fails. */
static retino_status blank_missing(retino_context *context, const retino_missing *missing,
                                   retino_source **source) {
    retino_source *input = *source;
    retino_status status = retino_source_with_missing(context, input, missing, source);
    if (status == RETINO_OK)
        (*source)->owned = input;
    else
        retino_source_free(input);
    return status;
}

retino_status retino_source_open(retino_context *context, const char *const *paths, int64_t count,
                                 const retino_read_options *given, retino_source **source) {
    retino_read_options options;
    *source = NULL;
    RT_CHECK(rt_options_adopt(context, &read_option_set, given, &options));
    if (count < 1)
        return RT_FAIL(context, RETINO_BAD_OPTION, "no input file was named");
    if (options.raw ? !options.raw_channels
                    : options.raw_channels || options.raw_offset || options.raw_big_endian)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a raw file needs both --raw TYPE and --raw-channels N");
    retino_missing missing = {0};
    if (options.missing)
        RT_CHECK(parse_missing(context, options.missing, &missing));
    RT_CHECK(open_whole(context, paths, count, &options, source));
    if (options.missing && (missing.count > 0 || !options.distances))
        RT_CHECK(blank_missing(context, &missing, source));
    if (options.distances)
        RT_CHECK(rt_square_distances(context, *source, options.header == RETINO_HEADER_NO, source));
    bool is_sparse = (*source)->is_sparse;
    if (options.rows)
        RT_CHECK(rt_slice_rows(context, *source, options.rows, source));
    if (options.columns)
        RT_CHECK(rt_choose_columns(context, *source, options.columns, source));
    (*source)->is_sparse = is_sparse;
    return RETINO_OK;
}
