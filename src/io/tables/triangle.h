/* Distances as a triangle of text, or in PHYLIP's form, which begins with the number of points. */
#ifndef RT_IO_TABLES_TRIANGLE_H
#define RT_IO_TABLES_TRIANGLE_H

#include "core/source.h"
#include "io/text/dialect.h"

/* Reads the whole window into a square, or leaves NULL if the sample is of another form. */
retino_status rt_read_triangle(retino_context *context, rt_text_window *window,
                               const rt_text_sample *sample, retino_source **source);

#endif
