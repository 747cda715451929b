/* The CSV files that we write, and their cells. */
#ifndef RT_IO_TEXT_CSV_WRITER_H
#define RT_IO_TEXT_CSV_WRITER_H

#include "core/source.h"
#include "io/stream/output.h"

/* Quoted, and behind an apostrophe where a spreadsheet would take it for a formula. Our readers
 * take that apostrophe off again. */
void rt_csv_text(rt_output *output, const char *text);

/* NaN gives an empty cell. */
void rt_csv_number(rt_output *output, double value);

retino_status rt_write_csv(retino_context *context, retino_source *source, const char *path);

#endif
