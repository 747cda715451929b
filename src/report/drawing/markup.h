/* Text and bytes for HTML and SVG. */
#ifndef RT_REPORT_DRAWING_MARKUP_H
#define RT_REPORT_DRAWING_MARKUP_H

#include "io/stream/output.h"

#define RT_MOST_LETTERS 200

/* Valid UTF-8 on one line. What has more than `letters` ends in an ellipsis. */
typedef struct rt_line {
    char text[4 * RT_MOST_LETTERS + 4];
} rt_line;
rt_line rt_tidy_text(const char *text, int letters);

/* Tidies the text, and escapes it for an element or an attribute. */
void rt_write_text(rt_output *output, const char *text, int letters);
void rt_write_base64(rt_output *output, const unsigned char *bytes, size_t size);

#endif
