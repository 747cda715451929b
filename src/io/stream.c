#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BEST_DEFLATE_RATIO 1032
#define MOST_PER_READ (1U << 30) /* gzread() counts in ints */

static retino_status cannot_read(retino_context *context, const rt_stream *stream,
                                 const char *cause) {
    return RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s: %s", stream->name, cause);
}

static retino_status read_more(retino_context *context, rt_stream *stream, char *bytes, size_t size,
                               size_t *got) {
    while (*got < size) {
        if (stream->most_size == INT64_MAX)
            RT_CHECK(rt_poll_now(context));
        int count =
            gzread(stream->file, bytes + *got, (unsigned)RT_MIN(size - *got, MOST_PER_READ));
        int cause = errno, error;
        gzerror(stream->file, &error);
        if (error == Z_ERRNO && cause == EINTR)
            return RT_FAIL(context, RETINO_CANCELLED, "interrupted");
        if (error == Z_ERRNO)
            return cannot_read(context, stream, strerror(cause));
        if (error != Z_OK)
            return RT_FAIL(context, RETINO_BAD_INPUT, "%s: the gzip data is %s", stream->name,
                           error == Z_BUF_ERROR ? "cut off" : "damaged");
        if (count <= 0)
            break;
        *got += (size_t)count;
    }
    return RETINO_OK;
}

static retino_status attach(retino_context *context, rt_stream *stream, const char *path) {
    struct stat facts;
    stream->descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (stream->descriptor < 0 || fstat(stream->descriptor, &facts) != 0)
        return cannot_read(context, stream, strerror(errno));
    stream->file = gzdopen(stream->descriptor, "rb");
    if (!stream->file)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    RT_CHECK(read_more(context, stream, (char *)stream->peek, RT_PEEK_BYTES, &stream->peek_size));
    if (stream->peek_size == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is empty", stream->name);
    if (S_ISREG(facts.st_mode) && gzdirect(stream->file))
        stream->most_size = stream->size = facts.st_size;
    else if (S_ISREG(facts.st_mode))
        stream->most_size = facts.st_size * BEST_DEFLATE_RATIO;
    return RETINO_OK;
}

retino_status rt_stream_open(retino_context *context, const char *path, rt_stream **stream) {
    rt_arena arena = {0};
    const char *name =
        rt_copy_text(context, &arena, strcmp(path, "-") == 0 ? "standard input" : path);
    *stream = RT_NEW(context, &arena, rt_stream, 1);
    if (!*stream) {
        rt_arena_free(&arena);
        return RETINO_NO_MEMORY;
    }
    **stream = (rt_stream){.arena = arena, .name = name, .size = -1, .most_size = INT64_MAX};
    retino_status status = attach(context, *stream, path);
    if (status != RETINO_OK) {
        rt_stream_close(*stream);
        *stream = NULL;
    }
    return status;
}

void rt_stream_close(rt_stream *stream) {
    if (!stream)
        return;
    if (stream->file)
        gzclose(stream->file);
    else if (stream->descriptor >= 0)
        close(stream->descriptor);
    rt_arena_free(&stream->arena);
}

retino_status rt_stream_read(retino_context *context, rt_stream *stream, void *bytes, size_t size,
                             size_t *got) {
    *got = 0;
    if (stream->position < (int64_t)stream->peek_size) {
        *got = RT_MIN(size, stream->peek_size - (size_t)stream->position);
        memcpy(bytes, stream->peek + stream->position, *got);
    }
    retino_status status = read_more(context, stream, bytes, size, got);
    stream->position += (int64_t)*got;
    return status;
}

retino_status rt_stream_need(retino_context *context, rt_stream *stream, void *bytes, size_t size) {
    size_t got;
    RT_CHECK(rt_stream_read(context, stream, bytes, size, &got));
    if (got < size)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is cut off: it ends after %" PRId64 " bytes",
                       stream->name, stream->position);
    return RETINO_OK;
}

retino_status rt_stream_seek(retino_context *context, rt_stream *stream, int64_t position) {
    if (gzseek(stream->file, RT_MAX(position, (int64_t)stream->peek_size), SEEK_SET) < 0)
        return cannot_read(context, stream, "it cannot be read twice; save it to a file first");
    stream->position = position;
    return RETINO_OK;
}
