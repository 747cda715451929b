/* A sparse matrix as a source of dense rows. */
#ifndef RT_CORE_SOURCES_SPARSE_H
#define RT_CORE_SOURCES_SPARSE_H

#include "core/source.h"

typedef enum rt_sparse_order {
    RT_BY_ROW,    /* CSR: `major` has the start of each row, and `minor` the columns */
    RT_BY_COLUMN, /* CSC: `major` has the start of each column, and `minor` the rows */
    RT_BY_ENTRY   /* COO: `major` has the rows, and `minor` the columns */
} rt_sparse_order;

/* The three lists are sources of one column that give as many rows as they are asked for. */
typedef struct rt_sparse_input {
    rt_sparse_order order;
    int64_t rows, columns;
    retino_source *values, *major, *minor;
} rt_sparse_input;

/* Owns the lists, even when it fails. CSR is streamed; the others are sorted in memory. */
retino_status rt_open_sparse(retino_context *context, const char *name, rt_sparse_input sparse,
                             retino_source **source);
void rt_sparse_input_free(const rt_sparse_input *sparse);

/* Where an absent entry is not 0 but unknown, as among distances, these tell the two apart. They
 * need the sparse source itself, and the first fails for one that was made from it. */
retino_status rt_require_entries(retino_context *context, const retino_source *source);

/* Row i has the entries from starts[i] - starts[0] to starts[i + 1] - starts[0]. */
typedef struct rt_sparse_block {
    int64_t rows;
    const int64_t *starts;
    const double *columns;
    const void *values;
} rt_sparse_block;

/* As rt_source_next(), in time that goes with the entries. */
retino_status rt_next_entries(retino_context *context, retino_source *source, int64_t most_rows,
                              rt_sparse_block *block);

/* Copies a row of the last dense block from `stored` to `line`, with NaN for the absent entries. */
void rt_blank_absent(const retino_source *source, int64_t row, const double *stored, double *line);

#endif
