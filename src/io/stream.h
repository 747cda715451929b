/* Bytes from a file or standard input, gzipped or not. */
#ifndef RT_IO_STREAM_H
#define RT_IO_STREAM_H

#include "core/arena.h"

#include <zlib.h>

#define RT_PEEK_BYTES 16

typedef struct rt_stream {
    rt_arena arena;
    const char *name;
    gzFile file;
    int descriptor;
    int64_t size;      /* of a plain file; -1 for gzip and pipes */
    int64_t most_size; /* what it could hold at most, once unpacked */
    int64_t position;

    /* The first bytes, which tell the format. Reading begins with them. */
    unsigned char peek[RT_PEEK_BYTES];
    size_t peek_size;
} rt_stream;

retino_status rt_stream_open(retino_context *context, const char *path, rt_stream **stream);
void rt_stream_close(rt_stream *stream);

/* Gives fewer bytes than asked only at the end. */
retino_status rt_stream_read(retino_context *context, rt_stream *stream, void *bytes, size_t size,
                             size_t *got);

/* The end is an error here. */
retino_status rt_stream_need(retino_context *context, rt_stream *stream, void *bytes, size_t size);

retino_status rt_stream_seek(retino_context *context, rt_stream *stream, int64_t position);

#endif
