/* Reading and writing files. The core-only build of the library lacks these.
 * A write that fails or is cancelled leaves an existing file as it was. A file that is not empty is
 * replaced only by one of its own kind, and never by a context that read it as a table or a map. */
#ifndef RETINO_FILES_H
#define RETINO_FILES_H

#include "check.h"

typedef enum retino_separator {
    RETINO_SEPARATOR_AUTO = 0,
    RETINO_SEPARATOR_TAB = 1,
    RETINO_SEPARATOR_SEMICOLON = 2,
    RETINO_SEPARATOR_PIPE = 3,
    RETINO_SEPARATOR_COMMA = 4,
    RETINO_SEPARATOR_SPACE = 5
} retino_separator;

typedef enum retino_decimal {
    RETINO_DECIMAL_AUTO = 0,
    RETINO_DECIMAL_POINT = 1,
    RETINO_DECIMAL_COMMA = 2
} retino_decimal;

typedef enum retino_header {
    RETINO_HEADER_AUTO = 0,
    RETINO_HEADER_YES = 1,
    RETINO_HEADER_NO = 2
} retino_header;

typedef struct retino_read_options {
    size_t size;
    int64_t transpose;
    int64_t separator; /* retino_separator */
    int64_t decimal;   /* retino_decimal */
    int64_t header;    /* retino_header */
    int64_t skip;      /* lines above the table; -1 finds them */
    /* Columns, by name or by number from 0, with commas between. */
    const char *label;
    const char *drop;
    const char *keep;
    const char *encoding;
    const char *key; /* the table inside a container */
    /* Files of bare values, one row after another. */
    int64_t raw; /* a retino_type from RETINO_UINT8 to RETINO_FLOAT64, or 0 for other files */
    int64_t raw_channels;
    int64_t raw_offset;
    int64_t raw_big_endian;
    /* A part of the table that the other options give, with all the files as one. */
    const char *rows;    /* START:STOP[:STEP], as in Python */
    const char *columns; /* names, numbers from 0 and ranges, with commas between */
    /* Not 0: the file holds distances, as a square, a triangle, a list of pairs or SciPy's
     * condensed vector, and the source gives them as a square. It has no flag of its own. */
    int64_t distances;
    const char *missing; /* numbers that stand for a gap, with commas between; or "none" */
    /* The columns that are expected, such as a model's. They are read as data whatever they look
     * like, and a row that repeats them is the header. Borrowed; may be NULL. */
    const char *const *names;
    int64_t name_count;
    int64_t
        channel_axis; /* of an array of three axes, whose other two become the rows; -1 for none */
} retino_read_options;

/* Fills the options of retino_source_open() with their defaults. */
RETINO_API void retino_read_options_init(retino_read_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_read_option_set(void);

/* Reads the files at `paths` one after another; "-" is standard input, and a folder stands for its
 * pictures. The format is told from the content. `options` may be NULL. */
RETINO_API retino_status retino_source_open(retino_context *context, const char *const *paths,
                                            int64_t count, const retino_read_options *options,
                                            retino_source **source);

/* Streams the rest of a source to FILE.npy, to FILE.csv, as the frames of a video (.mkv or .avi
 * without loss, or .mp4, .mov or .webm), or as one PNG per row into FOLDER/, which must be new or
 * empty. "-" is CSV on standard output. */
RETINO_API retino_status retino_source_write(retino_context *context, retino_source *source,
                                             const char *path);

/* Writes the rest of a source as PNGs, in a subfolder for each value of its label `classes`, and
 * lists them in index.csv; or for NULL, as retino_source_write() does. The folder must be new or
 * empty. */
RETINO_API retino_status retino_source_write_classes(retino_context *context, retino_source *source,
                                                     const char *classes, const char *folder);

/* Fails as writing a file to `path` would for its name or its rights, so that this shows before
 * long work. With `may_be_folder` the path is one for retino_source_write(). It leaves nothing. */
RETINO_API retino_status retino_output_check(retino_context *context, const char *path,
                                             bool may_be_folder);

/* What an output will hold. */
typedef enum retino_output {
    RETINO_OUTPUT_MODEL = 0,
    RETINO_OUTPUT_TABLE = 1, /* of retino_source_write() */
    RETINO_OUTPUT_POSITIONS = 2,
    RETINO_OUTPUT_EDGES = 3,
    RETINO_OUTPUT_PROBE = 4,
    RETINO_OUTPUT_KILOSORT = 5,
    RETINO_OUTPUT_FIGURE = 6, /* or a report */
    RETINO_OUTPUT_CHANNELS = 7,
    RETINO_OUTPUT_STUDY = 8
} retino_output;

/* Announces one of a run's outputs, before the work. It fails as retino_output_check() does, and
 * also where the file is of another kind or was reserved before. From then on, the context refuses
 * to read that file. */
RETINO_API retino_status retino_output_reserve(retino_context *context, const char *path,
                                               retino_output output);

/* Writes a copy of an AnnData file, with an embedding of its cells in obsm as "X_" and the method.
 * Without a model it only checks that the input is such a file. */
RETINO_API retino_status retino_anndata_write(retino_context *context, const char *input,
                                              const retino_model *model, const char *path);

/* Writes a model file, which every later release opens. */
RETINO_API retino_status retino_model_save(retino_context *context, const retino_model *model,
                                           const char *path);

/* Reads a model file. One of a newer format is refused. */
RETINO_API retino_status retino_model_load(retino_context *context, const char *path,
                                           retino_model **model);

/* Gives the `bytes` of a model file in memory. Release them with retino_free(). */
RETINO_API retino_status retino_model_pack(retino_context *context, const retino_model *model,
                                           void **bytes, size_t *size);

/* Reads a model from the `bytes` of its file. */
RETINO_API retino_status retino_model_unpack(retino_context *context, const void *bytes,
                                             size_t size, retino_model **model);

/* A model's facts as a JSON object. Release it with retino_free(). */
RETINO_API retino_status retino_model_json(retino_context *context, const retino_model *model,
                                           char **json);

/* One CSV line per column of a layout: its name, status, confidence, cell and position. */
RETINO_API retino_status retino_positions_write(retino_context *context, const retino_model *model,
                                                const char *path);

/* Reads sites, anchors or a map from a table in that form, from a probe's or a cap's file, or from
 * an instrument's recording. docs/instruments.md lists the formats. */
RETINO_API retino_status retino_places_open(retino_context *context, const char *path,
                                            retino_places **places);

/* Writes a layout's positions as the JSON of probeinterface. */
RETINO_API retino_status retino_probe_write(retino_context *context, const retino_model *model,
                                            const char *path);

/* Writes a layout's positions as the JSON of Kilosort 4 or, if the path ends in .mat, its
 * chanMap.mat. */
RETINO_API retino_status retino_kilosort_write(retino_context *context, const retino_model *model,
                                               const char *path);

/* A free layout's edges: one per line of FILE.csv, or its "edge_index" as FILE.npy. */
RETINO_API retino_status retino_edges_write(retino_context *context, const retino_model *model,
                                            const char *path);

/* A check's faults as a JSON object. Release it with retino_free(). */
RETINO_API retino_status retino_faults_json(retino_context *context, const retino_model *model,
                                            char **json);

/* A check's verdict on each channel, as the channels.tsv of BIDS. Where the `recording`, which may
 * be NULL, has such a file beside it, its other fields are carried over. */
RETINO_API retino_status retino_channels_write(retino_context *context, const retino_model *model,
                                               const char *recording, const char *path);

/* Many recordings, each to be checked by itself. */
typedef struct retino_study retino_study;

/* Lists the recordings at `paths` as a `study`. A BIDS folder stands for its recordings, in the
 * order of their names. */
RETINO_API retino_status retino_study_open(retino_context *context, const char *const *paths,
                                           int64_t count, retino_study **study);

/* Frees a `study`. NULL is fine. */
RETINO_API void retino_study_free(retino_study *study);

/* The path of the recording at that `index` of the `study`, or NULL past the last. */
RETINO_API const char *retino_study_recording(const retino_study *study, int64_t index);

/* Opens a file with the options `reading`, and checks it. Without a `map` or a shape, it takes the
 * electrodes.tsv that BIDS gives the file, if there is one. `map` and both options may be NULL. */
RETINO_API retino_status retino_check_file(retino_context *context, const char *path,
                                           const retino_places *map,
                                           const retino_read_options *reading,
                                           const retino_check_options *options,
                                           retino_model **model);

typedef struct retino_study_counts {
    int64_t right, faulty, undecided, failed;
} retino_study_counts;

/* Calls retino_check_file() with `map` and `reading` for each recording of the `study`, writes a
 * CSV line for each, and sets the `counts`. One that fails gets its message there, and stops no
 * other. */
RETINO_API retino_status retino_study_check(retino_context *context, const retino_study *study,
                                            const retino_places *map,
                                            const retino_read_options *reading,
                                            const retino_check_options *options, const char *path,
                                            retino_study_counts *counts);

/* retino_layout_score() against a CSV file in the form that retino_positions_write() gives. It
 * fills `score`, of `score_size` bytes. */
RETINO_API retino_status retino_layout_score_file(retino_context *context,
                                                  const retino_model *model, const char *path,
                                                  retino_score *score, size_t score_size);

#endif
