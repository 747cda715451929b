/* Bytes in sequence: of a file or standard input, gzipped or not, or of a container's member. */
#ifndef RT_IO_STREAM_STREAM_H
#define RT_IO_STREAM_STREAM_H

#include "core/arena.h"

#include <string.h>

#define RT_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#define RT_PEEK_BYTES 352 /* NIfTI's mark ends at 348 */
#define RT_LONGEST_DOCUMENT ((int64_t)256 << 20)
#define RT_BEST_DEFLATE_RATIO 1032

typedef struct rt_stream rt_stream;

typedef struct rt_stream_kind {
    /* Gives at least one byte, except at the end. */
    retino_status (*read)(retino_context *context, rt_stream *stream, char *bytes, size_t size,
                          size_t *got);
    retino_status (*restart)(retino_context *context, rt_stream *stream);
    void (*close)(rt_stream *stream);
    /* Moves by so many bytes, either way. Called only where `size` is known. */
    retino_status (*jump)(retino_context *context, rt_stream *stream, int64_t bytes);
} rt_stream_kind;

/* Each kind embeds this as its first member. */
struct rt_stream {
    const rt_stream_kind *kind;
    rt_arena arena;
    const char *name;
    int descriptor;    /* serves only where `size` is known */
    int64_t size;      /* of a plain file; -1 for everything else */
    int64_t most_size; /* what it could hold at most, once unpacked */
    int64_t position;
    bool is_sheet; /* a workbook's cells as text, whose numbers have a point for decimals in any
                      country */
    /* The first bytes, which tell the format. Reading begins with them. */
    unsigned char peek[RT_PEEK_BYTES];
    size_t peek_size;
};

/* Allocates `size` zeroed bytes that begin with an rt_stream. NULL when memory runs out. */
void *rt_stream_new(retino_context *context, const rt_stream_kind *kind, size_t size,
                    const char *name);

/* Ends a constructor: peeks and gives the caller the stream, or closes it after a failure. */
retino_status rt_stream_deliver(retino_context *context, retino_status status, rt_stream *stream,
                                rt_stream **out);

/* "-" is standard input. With `unpacks`, what begins like gzip is unpacked. */
retino_status rt_stream_open(retino_context *context, const char *path, bool unpacks,
                             rt_stream **stream);
void rt_stream_close(rt_stream *stream);

/* Gives fewer bytes than asked only at the end. */
retino_status rt_stream_read(retino_context *context, rt_stream *stream, void *bytes, size_t size,
                             size_t *got);

/* The end is an error here. */
retino_status rt_stream_need(retino_context *context, rt_stream *stream, void *bytes, size_t size);

/* Reads the rest of a map, or of an instrument's settings, and ends it in a zero byte. */
retino_status rt_stream_read_text(retino_context *context, rt_stream *stream, rt_buffer *text);
retino_status rt_read_text_file(retino_context *context, const char *path, rt_buffer *text);

static inline bool rt_stream_begins(const rt_stream *stream, const char *text) {
    return stream->peek_size >= strlen(text) && memcmp(stream->peek, text, strlen(text)) == 0;
}

/* Except in a plain file, this takes time in proportion to the position. */
retino_status rt_stream_seek(retino_context *context, rt_stream *stream, int64_t position);

#endif
