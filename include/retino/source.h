/* A row source hands out a table in blocks of rows. Every algorithm reads from one. */
#ifndef RETINO_SOURCE_H
#define RETINO_SOURCE_H

#include "places.h"

typedef struct retino_source retino_source;

/* Borrows a C-ordered array, which must outlive the source. */
RETINO_API retino_status retino_source_from_memory(retino_context *context, const void *data,
                                                   retino_type type, int64_t rows, int64_t columns,
                                                   retino_source **source);

/* Borrows an array with any layout in memory. `row_stride` and `column_stride` are in bytes, and
 * may be negative. */
RETINO_API retino_status retino_source_from_strided(retino_context *context, const void *data,
                                                    retino_type type, int64_t rows, int64_t columns,
                                                    int64_t row_stride, int64_t column_stride,
                                                    retino_source **source);

/* Borrows a sparse matrix in compressed rows: `entries` values and column `indices`, and rows + 1
 * `starts`. Entries for the same cell add up. The indices and starts have the `index_type`. */
RETINO_API retino_status retino_source_from_csr(retino_context *context, const void *values,
                                                retino_type type, const void *indices,
                                                const void *starts, retino_type index_type,
                                                int64_t entries, int64_t rows, int64_t columns,
                                                retino_source **source);

/* Writes `count` rows from `first` on, in C order. False ends the work with RETINO_IO_ERROR. */
typedef bool (*retino_row_reader)(void *user, int64_t first, int64_t count, void *rows);

/* A table that the function `read` hands over in pieces. They may be asked for in any order and
 * more than once, but only on the thread that called the library. */
RETINO_API retino_status retino_source_from_reader(retino_context *context, retino_row_reader read,
                                                   void *user, retino_type type, int64_t rows,
                                                   int64_t columns, retino_source **source);

/* Borrows `parts` with the same rows and row shape, and gives each as a channel on one more axis.
 * The labels are those of the first, and named rows are matched with its rows by name. */
RETINO_API retino_status retino_source_stack(retino_context *context, retino_source *const *parts,
                                             int64_t count, retino_source **source);

/* Reads `source` into memory, and gives its rows in the order of the reference's, where the labels
 * of both name the rows. It fails if the names contradict each other. The reference is read and
 * rewound, and `source` must outlive the result. `aligned` gets the result. */
RETINO_API retino_status retino_source_align(retino_context *context, retino_source *reference,
                                             retino_source *source, retino_source **aligned);

#define RETINO_MAX_FILL_VALUES 8

/* The numbers that stand for a missing value in a table. */
typedef struct retino_missing {
    int64_t count;
    double values[RETINO_MAX_FILL_VALUES];
    /* Per column, bit i is set where values[i] means a gap. NULL: it does in every column. */
    const uint8_t *columns;
    bool is_stated; /* by the user, who thereby vouches for every other value */
} retino_missing;

/* Borrows `input`, and gives its rows with NaN for those numbers. A fit then looks for no other
 * fill values, and its model keeps these. `missing` is copied. */
RETINO_API retino_status retino_source_with_missing(retino_context *context, retino_source *input,
                                                    const retino_missing *missing,
                                                    retino_source **source);

typedef enum retino_role {
    RETINO_ROLE_DATA = 0,
    RETINO_ROLE_LABEL = 1,  /* a clock or an identifier */
    RETINO_ROLE_UNCLEAR = 2 /* named like a clock, and does not run like one */
} retino_role;

/* What a column of numbers is, by its name and its first `count` values, among which a NaN is
 * passed over. Text tables are read by this rule. `is_first` says that it is the table's first
 * column. */
RETINO_API retino_role retino_guess_role(const char *name, bool is_first, const double *values,
                                         int64_t count);

/* Frees a source, and closes any file. NULL is fine. */
RETINO_API void retino_source_free(retino_source *source);

/* Copies one UTF-8 name per column. */
RETINO_API retino_status retino_source_set_column_names(retino_context *context,
                                                        retino_source *source,
                                                        const char *const *names);

/* Copies `count` names of labels, and rows x count texts. The source must know its rows. */
RETINO_API retino_status retino_source_set_labels(retino_context *context, retino_source *source,
                                                  const char *const *names, int64_t count,
                                                  const char *const *labels);

/* Says that each row is an array of that `shape`, such as an image, with as many values as there
 * are columns. */
RETINO_API retino_status retino_source_set_row_shape(retino_context *context, retino_source *source,
                                                     const retino_shape *shape);

/* Sets the `rows_per_second`, which lets views be given and named in Hz. */
RETINO_API void retino_source_set_rate(retino_source *source, double rows_per_second);

/* Says that the columns are some of an instrument's `input_columns` channels, so that maps and
 * results number them as it does. Copies the rising `numbers`, one for each column, and a name for
 * each channel if `input_names` is not NULL. */
RETINO_API retino_status retino_source_set_input_columns(retino_context *context,
                                                         retino_source *source,
                                                         const int32_t *numbers,
                                                         int64_t input_columns,
                                                         const char *const *input_names);

/* Borrows the map that a check takes by default, and whose sites a fit does. */
RETINO_API void retino_source_set_places(retino_source *source, const retino_places *places);

/* That map, or the one in an instrument's own files, which lasts as long as the source; or NULL. */
RETINO_API const retino_places *retino_source_places(const retino_source *source);

/* The type of its values. */
RETINO_API retino_type retino_source_type(const retino_source *source);

/* How many values a row has. */
RETINO_API int64_t retino_source_columns(const retino_source *source);

/* -1 when the count is not known before the end. */
RETINO_API int64_t retino_source_rows(const retino_source *source);

/* The shape of one row, whose extents multiply to the number of columns. */
RETINO_API retino_shape retino_source_row_shape(const retino_source *source);

/* NULL when the columns have no names. */
RETINO_API const char *retino_source_column_name(const retino_source *source, int64_t column);

/* Gives up to `most_rows` C-ordered rows, valid until the next call, and 0 rows at the end.
 * A missing cell is NaN. */
RETINO_API retino_status retino_source_read(retino_context *context, retino_source *source,
                                            int64_t most_rows, const void **data, int64_t *rows);

/* How many labels it has. Labels are the text columns of a table, such as row names. */
RETINO_API int64_t retino_source_label_count(const retino_source *source);

/* The name of a `label`, which counts from 0. */
RETINO_API const char *retino_source_label_name(const retino_source *source, int64_t label);

/* A row's text for a `label`. `row` counts within the block that was read last. NULL when out of
 * range. */
RETINO_API const char *retino_source_label(const retino_source *source, int64_t row, int64_t label);

/* Fails on a pipe. */
RETINO_API retino_status retino_source_rewind(retino_context *context, retino_source *source);

#endif
