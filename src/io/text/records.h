/* Cuts delimited text into records and cells, and reads a cell as a number. */
#ifndef RT_IO_TEXT_RECORDS_H
#define RT_IO_TEXT_RECORDS_H

#include "core/arena.h"

typedef struct rt_dialect {
    char separator; /* ' ' stands for any run of spaces and tabs */
    char decimal;
    char newline;
} rt_dialect;

/* One line, or several where a quoted cell spans them. */
typedef struct rt_record {
    const char *begin, *end;
    int64_t line;
} rt_record;

typedef struct rt_record_cursor {
    const char *next, *end;
    bool is_last; /* nothing follows `end` */
    int64_t line;
} rt_record_cursor;

/* Passes over blank lines. False when no whole record is left. */
bool rt_next_record(rt_record_cursor *cursor, rt_dialect dialect, rt_record *record);

/* Without the spaces and quotes around it. */
typedef struct rt_cell {
    const char *begin, *end;
    bool quoted;
} rt_cell;

/* Takes the next cell off the front of a record. False when there is none. */
bool rt_next_cell(rt_record *record, char separator, rt_cell *cell);

typedef enum rt_cell_kind {
    RT_CELL_BLANK,
    RT_CELL_MISSING, /* NA, null and the like */
    RT_CELL_NUMBER,
    RT_CELL_TEXT
} rt_cell_kind;

/* `value` gets NaN unless the cell is a number. */
rt_cell_kind rt_read_cell(rt_cell cell, char decimal, double *value);

/* Writes the cell's text and a zero, which take at most its length plus 1. Returns their end. */
char *rt_cell_text(rt_cell cell, char *text);

/* Whether a spreadsheet would compute the text, with any apostrophes before it taken off. */
bool rt_looks_like_formula(const char *text);

#endif
