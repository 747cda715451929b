/* Cuts delimited text into records and cells. */
#ifndef RT_IO_TEXT_RECORDS_H
#define RT_IO_TEXT_RECORDS_H

#include "core/arena.h"

typedef struct rt_dialect {
    char separator; /* ' ' stands for any run of spaces and tabs */
    char decimal;
    char newline;
    bool has_groups; /* of thousands, so that 1,125 or 1.125 is known to be one of them */
    bool is_som_pak; /* whose gaps are an x, and whose comments may stand between the rows */
} rt_dialect;

/* One line, or several where a quoted cell spans them. */
typedef struct rt_record {
    const char *begin, *end;
    int64_t line;
    int64_t empty_row; /* the line of a row of only separators just before it, or 0 */
} rt_record;

typedef struct rt_record_cursor {
    const char *next, *end;
    bool is_last; /* nothing follows `end` */
    int64_t line, empty_row;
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

rt_cell rt_trim_cell(const char *begin, const char *end);

/* Writes the cell's text and a zero, which take at most its length plus 1. Returns their end. */
char *rt_cell_text(rt_cell cell, char *text);

/* Whether a spreadsheet would compute the text, with any apostrophes before it taken off. */
bool rt_looks_like_formula(const char *text);

#endif
