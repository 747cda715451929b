/* Reads a cell of a text table as a number. */
#ifndef RT_IO_TEXT_CELLS_H
#define RT_IO_TEXT_CELLS_H

#include "io/text/records.h"

typedef enum rt_cell_kind {
    RT_CELL_BLANK,
    RT_CELL_MISSING, /* NA, null, a spreadsheet's error and the like */
    RT_CELL_NUMBER,
    RT_CELL_TEXT
} rt_cell_kind;

/* `value` gets NaN unless the cell is a number. */
rt_cell_kind rt_read_cell(rt_cell given, rt_dialect dialect, double *value);

/* As #DIV/0!, in any language. */
bool rt_is_error_cell(rt_cell cell);

typedef enum rt_grouping {
    RT_NOT_GROUPED,
    RT_MAYBE_GROUPED, /* as 1,125, whose comma could mark decimals */
    RT_SURELY_GROUPED
} rt_grouping;

/* Reads a number whose thousands are set apart. */
rt_grouping rt_read_grouped(rt_cell cell, rt_dialect dialect, double *value);

#endif
