/* A sliding window of UTF-8 text over a stream. */
#ifndef RT_IO_TEXT_TEXT_WINDOW_H
#define RT_IO_TEXT_TEXT_WINDOW_H

#include "io/stream/file_kind.h"
#include "io/stream/stream.h"

#include <iconv.h>

#define RT_LONGEST_LINE ((size_t)256 << 20)

typedef struct rt_text_window {
    rt_stream *stream;
    const char *encoding; /* NULL for UTF-8, which is read as it is */
    iconv_t converter;
    bool has_converter;
    rt_buffer raw, text;
    size_t raw_size;

    const char *next, *end; /* the text not yet used */
    bool is_last;           /* nothing follows `end` */
    int64_t line;           /* the number of the line at `next`, from 1 */
    int64_t empty_row;      /* as for a record that would begin there */
} rt_text_window;

/* Owns the stream, and needs closing whatever it returns. Passes over a byte order mark. */
retino_status rt_text_open(retino_context *context, rt_stream *stream, const char *encoding,
                           rt_text_window *window);
void rt_text_close(rt_text_window *window);
retino_status rt_text_rewind(retino_context *context, rt_text_window *window);

/* Reads on, at least doubling the unused text. Pointers into the window go stale. */
retino_status rt_text_extend(retino_context *context, rt_text_window *window);

/* Fails, naming --encoding, unless the cell is UTF-8. */
retino_status rt_text_check(retino_context *context, rt_text_window *window, const char *begin,
                            const char *end, int64_t line);

#endif
