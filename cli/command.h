/* A subcommand declares what it takes; parsing and help follow from that. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <retino/retino.h>

#include <stdio.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        status = (call);                                                                           \
        if (status != RETINO_OK)                                                                   \
            goto cleanup;                                                                          \
    } while (0)

/* Everything that a command line can say. */
enum {
    EXIT_USAGE = 2,
    EXIT_FAULTS = 3,
    EXIT_UNDECIDED = 4
};

typedef struct invocation {
    retino_context *context;
    const char **operands;
    int operand_count;

    /* The command's own flags, as typed. NULL when absent. */
    const char *output, *positions, *truth, *json, *model, *start, *weights, *targets, *min_shared,
        *codebook, *data, *plot, *sites, *anchors, *edges, *map, *probe, *kilosort, *sensor,
        *classes, *stack, *saliency, *channels, *each, *medians;
    const char *threads, *memory, *quiet;

    retino_read_options read;
    retino_layout_options layout;
    retino_check_options check;
    retino_apply_options apply;
    retino_embed_options embed;
    retino_som_options som;
    retino_report_options report;
    retino_spectrogram_options spectrogram;
    int *outcome; /* the exit status of a command that did its work */
} invocation;

enum {
    IS_REQUIRED = 1,
    IS_WRITTEN = 2,     /* names a file to write */
    IS_TABLE = 4,       /* which is .csv or .npy */
    IS_PICTURE = 8,     /* which is .png, .svg or .pdf */
    MAY_BE_ANNDATA = 16 /* as well as a table */
};

typedef struct flag {
    const char *name;
    size_t offset;
    const char *value_name; /* NULL for a switch */
    const char *help;
    int traits;
    retino_output output; /* of one that is written */
} flag;

#define FLAG(field) #field, offsetof(invocation, field)

/* Options that the library describes. */
typedef struct option_group {
    const char *title;
    const retino_option_set *(*set)(void);
    size_t offset;
} option_group;

#define PLOT_FLAG                                                                                  \
    {                                                                                              \
        FLAG(plot), "FILE", "also draw the main figure, as .png, .svg or .pdf",                    \
            IS_WRITTEN | IS_PICTURE, RETINO_OUTPUT_FIGURE                                          \
    }

#define PROBE_FLAGS                                                                                \
    {FLAG(probe), "FILE.json", "write the map for probeinterface", IS_WRITTEN,                     \
     RETINO_OUTPUT_PROBE},                                                                         \
    {                                                                                              \
        FLAG(kilosort), "FILE", "write the map for Kilosort, as .json or .mat", IS_WRITTEN,        \
            RETINO_OUTPUT_KILOSORT                                                                 \
    }
#define INPUT_OPTIONS                                                                              \
    { "Input options", retino_read_option_set, offsetof(invocation, read) }

enum {
    MOST_FLAGS = 9,
    MOST_GROUPS = 3
};

typedef struct command {
    const char *name, *synopsis, *summary, *examples;
    const char
        *usual; /* the options that --help shows, between spaces; NULL for all but the input's */
    int least_operands, most_operands;
    flag flags[MOST_FLAGS + 1];
    option_group groups[MOST_GROUPS + 1];
    retino_status (*run)(const invocation *call);
} command;

extern const command fit_command, check_command, embed_command, som_command, report_command,
    apply_command, info_command, score_command, convert_command, correlate_command,
    spectrogram_command, demo_command;

extern const flag common_flags[];

static inline const char *flag_value(const invocation *call, const flag *which) {
    return *(const char *const *)((const char *)call + which->offset);
}

/* These say what is wrong themselves. `call` comes with its context and room for the operands. */
bool parse_arguments(const command *chosen, int count, char **arguments, invocation *call);
bool parse_count(const char *name, const char *text, int64_t *count);

void print_help(const command *chosen, bool shows_all);

/* Refuses, before the work, a probe that cannot hold the layout. */
retino_status check_probes(const invocation *call, int64_t axes, int64_t channels);
retino_status write_probes(const invocation *call, const retino_model *model);

/* Standard output, unless a file goes there. */
FILE *summary_stream(const invocation *call);

/* Ends a fit, with its figure and summary. */
retino_status present_model(const invocation *call, const retino_model *model);

/* What a model is, in a few lines. */
void print_summary(FILE *to, const retino_model *model);
void print_faults(FILE *to, const retino_model *model);

/* Opens rows for a model, whose columns are read as data whatever they look like. */
retino_status open_for_model(const invocation *call, const retino_model *model,
                             const char *const *paths, int count, retino_source **source);

/* Opens a file that goes with the input, in its encoding. Does nothing without a `path`. */
retino_status open_extra(const invocation *call, const char *path, retino_source **source);

#endif
