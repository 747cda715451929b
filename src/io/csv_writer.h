/* Cells of the CSV files that we write. */
#ifndef RT_IO_CSV_WRITER_H
#define RT_IO_CSV_WRITER_H

#include "io/output.h"

/* Quoted, and behind an apostrophe where a spreadsheet would take it for a formula. Our readers
 * take that apostrophe off again. */
void rt_csv_text(rt_output *output, const char *text);

/* NaN gives an empty cell. */
void rt_csv_number(rt_output *output, double value);

#endif
