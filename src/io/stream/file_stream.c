/* A file or standard input as a stream. */
#include "io/stream/guard.h"
#include "io/stream/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define MOST_PER_READ (1U << 30) /* gzread() counts in ints */

typedef struct file_stream {
    rt_stream base;
    gzFile file; /* NULL when the bytes are taken as they are */
} file_stream;

static retino_status cannot_read(retino_context *context, const rt_stream *stream,
                                 const char *cause) {
    return RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s: %s", stream->name, cause);
}

static retino_status read_bytes(retino_context *context, rt_stream *stream, char *bytes,
                                size_t size, size_t *got) {
    gzFile file = ((file_stream *)stream)->file;
    unsigned wanted = (unsigned)RT_MIN(size, MOST_PER_READ);
    if (stream->most_size == INT64_MAX)
        RT_CHECK(rt_poll_now(context));
    ssize_t count = file ? gzread(file, bytes, wanted) : read(stream->descriptor, bytes, wanted);
    int cause = errno, error = count < 0 ? Z_ERRNO : Z_OK;
    if (file)
        gzerror(file, &error);
    if (error == Z_ERRNO && cause == EINTR)
        return RT_FAIL(context, RETINO_CANCELLED, "interrupted");
    if (error == Z_ERRNO)
        return cannot_read(context, stream, strerror(cause));
    if (error == Z_MEM_ERROR)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    if (error != Z_OK)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s: the gzip data is %s", stream->name,
                       error == Z_BUF_ERROR ? "cut off" : "damaged");
    *got = (size_t)count;
    return RETINO_OK;
}

static retino_status restart(retino_context *context, rt_stream *stream) {
    gzFile file = ((file_stream *)stream)->file;
    if (file ? gzrewind(file) != 0 : lseek(stream->descriptor, 0, SEEK_SET) != 0)
        return cannot_read(context, stream, "it cannot be read twice; save it to a file first");
    return RETINO_OK;
}

/* Only a plain file has a size, and so is asked to jump. */
static retino_status jump(retino_context *context, rt_stream *stream, int64_t bytes) {
    if (lseek(stream->descriptor, bytes, SEEK_CUR) < 0)
        return cannot_read(context, stream, strerror(errno));
    return RETINO_OK;
}

static void close_file(rt_stream *stream) {
    gzFile file = ((file_stream *)stream)->file;
    if (file)
        gzclose(file);
    else if (stream->descriptor >= 0)
        close(stream->descriptor);
}

static bool is_packed(int descriptor) {
    char head[2];
    return rt_read_at(descriptor, head, sizeof head, lseek(descriptor, 0, SEEK_CUR)) &&
           memcmp(head, "\x1f\x8b", sizeof head) == 0;
}

static retino_status attach(retino_context *context, file_stream *self, const char *path,
                            bool unpacks) {
    rt_stream *stream = &self->base;
    rt_file_facts facts;
    stream->descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : rt_open_descriptor(path, RT_TO_READ);
    if (stream->descriptor < 0 || !rt_facts_of_descriptor(stream->descriptor, &facts))
        return cannot_read(context, stream, strerror(errno));
    if (facts.is_folder)
        return cannot_read(context, stream, strerror(EISDIR));
    RT_CHECK(rt_guard_input(context, stream->name, &facts));
    /* A pipe cannot be looked into, and zlib passes on what is not packed. */
    unpacks = unpacks && (!facts.is_file || is_packed(stream->descriptor));
    self->file = unpacks ? gzdopen(stream->descriptor, "rb") : NULL;
    if (unpacks && !self->file)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    if (facts.is_file && !unpacks)
        stream->most_size = stream->size = facts.size;
    else if (facts.is_file)
        stream->most_size = facts.size * RT_BEST_DEFLATE_RATIO;
    return RETINO_OK;
}

retino_status rt_stream_open(retino_context *context, const char *path, bool unpacks,
                             rt_stream **stream) {
    static const rt_stream_kind kind = {read_bytes, restart, close_file, jump};
    file_stream *self = rt_stream_new(context, &kind, sizeof *self,
                                      strcmp(path, "-") == 0 ? "standard input" : path);
    retino_status status = self ? attach(context, self, path, unpacks) : RETINO_NO_MEMORY;
    return rt_stream_deliver(context, status, (rt_stream *)self, stream);
}

retino_status rt_read_text_file(retino_context *context, const char *path, rt_buffer *text) {
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, true, &stream));
    retino_status status = rt_stream_read_text(context, stream, text);
    rt_stream_close(stream);
    return status;
}
