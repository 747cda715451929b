/* What a row source implements. Each kind embeds retino_source as its first member. */
#ifndef RT_CORE_SOURCE_H
#define RT_CORE_SOURCE_H

#include "core/arena.h"

#include <retino/places.h>
#include <retino/source.h>

typedef struct rt_block {
    const void *data;
    int64_t rows;
    const char *const *labels; /* rows x label_count */
} rt_block;

typedef struct rt_source_kind {
    /* When the source knows its rows, `most_rows` is never more than are left. */
    retino_status (*read)(retino_context *context, retino_source *source, int64_t most_rows,
                          rt_block *block);
    /* NULL when `position` is the only state. */
    retino_status (*rewind)(retino_context *context, retino_source *source);
    /* Frees what the arena does not own. May be NULL. */
    void (*close)(retino_source *source);
    /* Called only with `can_seek`, before `position` changes. NULL when that is the only state. */
    retino_status (*seek)(retino_context *context, retino_source *source, int64_t row);
    /* Which row of `rows_from` this one is. NULL when they are numbered alike. */
    int64_t (*input_row)(const retino_source *source, int64_t row);
} rt_source_kind;

/* The columns that were kept among the channels of an input. */
typedef struct rt_column_choice {
    int64_t input_columns;
    const char *const *input_names; /* may be NULL */
    const int32_t *numbers;         /* of each chosen column in the input; NULL without a choice */
    bool is_listed;                 /* by --columns, and not only by leaving some out */
} rt_column_choice;

typedef struct rt_video {
    const char *lossy_coding; /* as "h264, yuv420p"; NULL if every value was kept */
} rt_video;

struct retino_source {
    const rt_source_kind *kind;
    rt_arena arena;
    rt_buffer buffer; /* for the block being handed out */
    const char *name; /* for messages */
    retino_type type;
    int64_t rows, columns;
    retino_shape row_shape;
    const char *const *column_names;
    int64_t label_count;
    const char *const *label_names;
    const char *const *labels; /* of all the rows, for a kind whose blocks bring none */
    retino_source *owned;      /* freed with this one; may be NULL */
    bool has_chosen_columns;   /* its reader has dealt with --label and --drop */
    bool rereads_fast;         /* so keeping its rows would gain little */
    retino_shape rows_shape;   /* where the rows lie on several axes, as a map's units do */
    double black, white;       /* the values that a picture shows so; equal when not known */
    double empty;     /* of a pixel that has no column, and so loses nothing when it is clipped */
    bool may_clip;    /* a picture may show many values beyond those */
    double rate;      /* rows per second; 0 when not known */
    bool is_sparse;   /* it stores only some of its cells, or is made from a source that does */
    int64_t position; /* rows handed out so far */
    rt_block block;

    bool can_seek;                  /* it knows its rows, and reaches any without reading others */
    const retino_source *rows_from; /* whose row numbers messages give; may be NULL */
    int64_t stretch_rows;           /* time jumps after each so many rows; 0 when it never does */
    rt_column_choice choice;
    const retino_missing
        *missing; /* the fill values that were made gaps; NULL until that is settled */

    /* What an instrument's files say of its channels. Each may be NULL. */
    const rt_video *video;    /* of frames, whose third axis, if they still have one, is colour */
    const bool *is_auxiliary; /* as a sync line, which is data only on request */
    const double *unit;       /* what a value of 1 is, on a scale that files of its kind share */
    const retino_places *places;
    void (*free_places)(retino_places *places); /* set where this source owns them */
};

/* The source's choice, whose `numbers` are NULL where it has all the channels of its input. */
static inline rt_column_choice rt_all_channels(const retino_source *source) {
    return source->choice.numbers ? source->choice
                                  : (rt_column_choice){source->columns, source->column_names};
}

/* Allocates `size` zeroed bytes that begin with a retino_source. NULL when memory runs out. */
void *rt_source_new(retino_context *context, const rt_source_kind *kind, size_t size,
                    const char *name);

/* Sets the type and size, within the limits. `rows` may be -1. */
retino_status rt_source_describe(retino_context *context, retino_source *source, retino_type type,
                                 int64_t rows, const retino_shape *row_shape);

/* The same for a source that turns each remaining row of `input` into one, and keeps its labels. */
retino_status rt_source_follow(retino_context *context, retino_source *source,
                               const retino_source *input, retino_type type,
                               const retino_shape *row_shape);

/* These move a source that only works on the one that it owns. */
retino_status rt_rewind_owned(retino_context *context, retino_source *source);
retino_status rt_seek_owned(retino_context *context, retino_source *source, int64_t row);

/* Ends a constructor: gives the caller the source, or frees it after a failure. */
retino_status rt_source_deliver(retino_status status, retino_source *source, retino_source **out);

retino_status rt_source_next(retino_context *context, retino_source *source, int64_t most_rows,
                             rt_block *block);

/* Makes `row` the next to be read, or else the end. A source that cannot seek reads its way there.
 */
retino_status rt_source_seek(retino_context *context, retino_source *source, int64_t row);

/* The number that a row has in the user's input, before rows were chosen or put in another order.
 */
int64_t rt_input_row(const retino_source *source, int64_t row);

size_t rt_source_row_bytes(const retino_source *source);

/* How many rows of so many bytes make a block of a few megabytes. */
int64_t rt_block_rows(size_t row_bytes);

/* The share read so far, or -1. */
double rt_source_fraction(const retino_source *source);

/* What was left of a source, in memory and in the source's own type. */
typedef struct rt_table {
    int64_t rows;
    rt_buffer values;
    rt_buffer labels; /* rows x label_count pointers to text */
    rt_arena arena;
} rt_table;

/* `table` starts zeroed, and is freed by the caller whatever this returns. */
retino_status rt_table_read(retino_context *context, retino_source *source, rt_table *table);
/* Adds the block that was read last. */
retino_status rt_table_append(retino_context *context, const retino_source *source,
                              rt_table *table);
/* Adds only its labels, and leaves the count of rows to the caller. */
retino_status rt_table_keep_labels(retino_context *context, const retino_source *source,
                                   rt_table *table);
void rt_table_free(rt_table *table);

/* As in "column 3" or "column 3 ('age')". */
typedef struct rt_column_text {
    char text[128];
} rt_column_text;
rt_column_text rt_describe_column(const char *const *names, int64_t column);
/* The same with the number that it had in the input. */
rt_column_text rt_describe_chosen_column(const rt_column_choice *choice, const char *const *names,
                                         int64_t column);

/* Fails with the place of a value that no fit can use: a gap, an infinity, or one whose square
 * overflows. */
#define RT_LARGEST_VALUE 1e140
retino_status rt_refuse_value(retino_context *context, const retino_source *source, int64_t row,
                              int64_t column, double value);

#endif
