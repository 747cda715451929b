#include "io/stream/stream.h"

#define TEXT_CHUNK 65536

void *rt_stream_new(retino_context *context, const rt_stream_kind *kind, size_t size,
                    const char *name) {
    rt_arena arena = {0};
    rt_stream *stream = rt_allocate(context, &arena, 1, 1, size);
    name = rt_copy_text(context, &arena, name);
    if (arena.status != RETINO_OK) {
        rt_arena_free(&arena);
        return NULL;
    }
    *stream = (rt_stream){kind, arena, name, .descriptor = -1, .size = -1, .most_size = INT64_MAX};
    return stream;
}

static retino_status fill(retino_context *context, rt_stream *stream, char *bytes, size_t size,
                          size_t *got) {
    for (size_t count = 1; *got < size && count > 0; *got += count)
        RT_CHECK(stream->kind->read(context, stream, bytes + *got, size - *got, &count));
    return RETINO_OK;
}

retino_status rt_stream_deliver(retino_context *context, retino_status status, rt_stream *stream,
                                rt_stream **out) {
    if (status == RETINO_OK)
        status = fill(context, stream, (char *)stream->peek, RT_PEEK_BYTES, &stream->peek_size);
    if (status == RETINO_OK && stream->peek_size == 0)
        status = RT_FAIL(context, RETINO_BAD_INPUT, "%s is empty", stream->name);
    if (status != RETINO_OK)
        rt_stream_close(stream);
    *out = status == RETINO_OK ? stream : NULL;
    return status;
}

void rt_stream_close(rt_stream *stream) {
    if (!stream)
        return;
    stream->kind->close(stream);
    rt_arena_free(&stream->arena);
}

retino_status rt_stream_read(retino_context *context, rt_stream *stream, void *bytes, size_t size,
                             size_t *got) {
    *got = 0;
    if (stream->position < (int64_t)stream->peek_size) {
        *got = RT_MIN(size, stream->peek_size - (size_t)stream->position);
        memcpy(bytes, stream->peek + stream->position, *got);
    }
    retino_status status = fill(context, stream, bytes, size, got);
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

retino_status rt_stream_read_text(retino_context *context, rt_stream *stream, rt_buffer *text) {
    size_t size = 0;
    for (size_t got = TEXT_CHUNK; got == TEXT_CHUNK; size += got) {
        if (RT_MAX((int64_t)size, stream->size) > RT_LONGEST_DOCUMENT)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s is over the limit of %" PRId64 " MiB for a file of its kind",
                           stream->name, RT_LONGEST_DOCUMENT >> 20);
        RT_CHECK(rt_buffer_reserve(context, text, (int64_t)size + TEXT_CHUNK + 1, 1, 1));
        RT_CHECK(rt_stream_read(context, stream, (char *)text->data + size, TEXT_CHUNK, &got));
    }
    ((char *)text->data)[size] = 0;
    if (strlen(text->data) < size)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s should be text, but has a zero at byte %zu",
                       stream->name, strlen(text->data));
    return RETINO_OK;
}

retino_status rt_stream_seek(retino_context *context, rt_stream *stream, int64_t position) {
    char passed[4096];
    if (stream->kind->jump && position <= stream->size) {
        /* The file itself is never before the end of the bytes that were peeked at. */
        int64_t peeked = (int64_t)stream->peek_size;
        RT_CHECK(stream->kind->jump(context, stream,
                                    RT_MAX(position, peeked) - RT_MAX(stream->position, peeked)));
        stream->position = position;
    }
    if (position < stream->position) {
        size_t got = 0;
        RT_CHECK(stream->kind->restart(context, stream));
        RT_CHECK(fill(context, stream, passed, stream->peek_size, &got));
        stream->position = 0;
    }
    while (stream->position < position)
        RT_CHECK(rt_stream_need(context, stream, passed,
                                RT_MIN(sizeof passed, (size_t)(position - stream->position))));
    return RETINO_OK;
}
