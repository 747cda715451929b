#include "io/text/text_window.h"

#include <errno.h>
#include <string.h>

#define CHUNK ((size_t)1 << 20)
#define FEW_CONTROLS 8 /* in the first KiB; random bytes have about 80 */
#define MOST_GROWTH 4  /* bytes of UTF-8 per byte of any encoding */

static retino_status wrong_encoding(retino_context *context, const rt_text_window *window,
                                    int64_t line) {
    if (!window->encoding && line == 1 &&
        rt_is_binary(window->text.data, (size_t)(window->end - (char *)window->text.data)))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s is a binary file of no format that retino knows; if it holds bare "
                       "values, give --raw and --raw-channels; for text of two bytes per letter, "
                       "give --encoding utf-16",
                       window->stream->name);
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s, line %" PRId64 ": not %s text; if the file is a text table, name its "
                   "encoding with --encoding, such as windows-1252 or utf-16; if it is bare "
                   "binary, give --raw",
                   window->stream->name, line, window->encoding ? window->encoding : "UTF-8");
}

static retino_status decode_more(retino_context *context, rt_text_window *window, size_t size,
                                 char **end) {
    size_t got, room = MOST_GROWTH * size;
    RT_CHECK(rt_buffer_reserve(context, &window->raw, (int64_t)size, 1, 1));
    char *raw = window->raw.data;
    RT_CHECK(rt_stream_read(context, window->stream, raw + window->raw_size,
                            size - window->raw_size, &got));
    window->raw_size += got;
    window->is_last = window->raw_size < size;
    bool failed = iconv(window->converter, &raw, &window->raw_size, end, &room) == (size_t)-1;
    /* EINVAL is a character cut in two, whose rest comes with the next read. */
    if (failed && (errno != EINVAL || window->is_last)) {
        int64_t line = window->line;
        for (const char *at = window->text.data; at < *end; at++)
            line += *at == '\n';
        return wrong_encoding(context, window, line);
    }
    memmove(window->raw.data, raw, window->raw_size);
    return RETINO_OK;
}

retino_status rt_text_extend(retino_context *context, rt_text_window *window) {
    size_t kept = (size_t)(window->end - window->next), size = RT_MAX(kept, CHUNK);
    if (kept >= RT_LONGEST_LINE)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": no end of line or closing quote within the limit of "
                       "%zu MiB",
                       window->stream->name, window->line, RT_LONGEST_LINE >> 20);
    RT_CHECK(rt_poll(context));
    if (kept > 0)
        memmove(window->text.data, window->next, kept);
    RT_CHECK(rt_buffer_reserve(context, &window->text,
                               (int64_t)(kept + (window->encoding ? MOST_GROWTH : 1) * size), 1,
                               1));
    char *end = (char *)window->text.data + kept;
    window->next = window->text.data;
    window->end = end;
    if (window->encoding) {
        RT_CHECK(decode_more(context, window, size, &end));
    } else {
        size_t got;
        RT_CHECK(rt_stream_read(context, window->stream, end, size, &got));
        window->is_last = got < size;
        end += got;
    }
    window->end = end;
    return RETINO_OK;
}

static int count_controls(const rt_text_window *window) {
    int count = 0;
    for (int64_t at = 0; at < RT_MIN(window->end - window->next, 1024); at++)
        count += rt_is_binary(window->next + at, 1);
    return count;
}

static retino_status start(retino_context *context, rt_text_window *window) {
    window->next = window->end = "";
    window->raw_size = 0;
    window->line = 1;
    window->empty_row = 0;
    RT_CHECK(rt_text_extend(context, window));
    if (window->end - window->next >= 3 && memcmp(window->next, "\xef\xbb\xbf", 3) == 0)
        window->next += 3;
    /* No table has a zero byte this early; UTF-16 and binary files do. */
    if (memchr(window->next, 0, (size_t)RT_MIN(window->end - window->next, 1024)) ||
        (!window->encoding && count_controls(window) > FEW_CONTROLS))
        return wrong_encoding(context, window, 1);
    return RETINO_OK;
}

retino_status rt_text_open(retino_context *context, rt_stream *stream, const char *encoding,
                           rt_text_window *window) {
    *window = (rt_text_window){.stream = stream};
    if (encoding)
        window->encoding = rt_copy_text(context, &stream->arena, encoding);
    RT_CHECK(stream->arena.status);
    window->converter = iconv_open("UTF-8", encoding ? encoding : "UTF-8");
    window->has_converter = (intptr_t)window->converter != -1;
    if (!window->has_converter)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--encoding '%s' is not known; `iconv --list` shows those that are",
                       encoding ? encoding : "UTF-8");
    return start(context, window);
}

void rt_text_close(rt_text_window *window) {
    if (window->has_converter)
        iconv_close(window->converter);
    rt_stream_close(window->stream);
    rt_buffer_free(&window->raw);
    rt_buffer_free(&window->text);
}

retino_status rt_text_rewind(retino_context *context, rt_text_window *window) {
    RT_CHECK(rt_stream_seek(context, window->stream, 0));
    iconv(window->converter, NULL, NULL, NULL, NULL);
    return start(context, window);
}

retino_status rt_text_check(retino_context *context, rt_text_window *window, const char *begin,
                            const char *end, int64_t line) {
    char *in = (char *)begin;
    size_t left = (size_t)(end - begin);
    if (memchr(begin, 0, left))
        return wrong_encoding(context, window, line);
    while (!window->encoding && left > 0) {
        char scratch[256], *out = scratch;
        size_t room = sizeof scratch;
        if (iconv(window->converter, &in, &left, &out, &room) == (size_t)-1 && errno != E2BIG)
            return wrong_encoding(context, window, line);
    }
    return RETINO_OK;
}
