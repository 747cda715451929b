#include "io/stream/archive.h"

#include "platform/files.h"

#include <stdio.h>

retino_status rt_archive_open(retino_context *context, const char *path, rt_archive **archive) {
    retino_status status;
    rt_arena arena = {0};
    rt_file_facts facts;
    const char *name = rt_copy_text(context, &arena, path);
    *archive = RT_NEW(context, &arena, rt_archive, 1);
    RT_TRY(arena.status);
    zip_t *zip = rt_facts_of_path(path, &facts) ? zip_open(path, ZIP_RDONLY, NULL) : NULL;
    if (!zip)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "%s is a zip file that is cut off or damaged",
                       path));
    **archive = (rt_archive){arena, name, zip, facts.size, 1};
    return RETINO_OK;
cleanup:
    *archive = NULL;
    rt_arena_free(&arena);
    return status;
}

void rt_archive_release(rt_archive *archive) {
    if (!archive || --archive->users > 0)
        return;
    zip_discard(archive->zip);
    rt_arena_free(&archive->arena);
}

typedef struct member_stream {
    rt_stream base;
    rt_archive *archive;
    zip_uint64_t index;
    zip_file_t *file;
    int64_t unpacked;
} member_stream;

static retino_status damaged(retino_context *context, const rt_stream *stream, const char *cause) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "cannot unpack %s: %s", stream->name, cause);
}

/* libzip verifies the checksum when a read reaches the end. */
static retino_status read_bytes(retino_context *context, rt_stream *stream, char *bytes,
                                size_t size, size_t *got) {
    member_stream *self = (member_stream *)stream;
    RT_CHECK(rt_poll(context));
    zip_int64_t count = zip_fread(self->file, bytes, size);
    if (count < 0)
        return damaged(context, stream, zip_file_strerror(self->file));
    self->unpacked += count;
    if (self->unpacked > stream->most_size)
        return damaged(context, stream, "it is longer than the zip's directory says");
    *got = (size_t)count;
    return RETINO_OK;
}

static retino_status restart(retino_context *context, rt_stream *stream) {
    member_stream *self = (member_stream *)stream;
    if (self->file)
        zip_fclose(self->file);
    self->unpacked = 0;
    self->file = zip_fopen_index(self->archive->zip, self->index, 0);
    return self->file ? RETINO_OK : damaged(context, stream, zip_strerror(self->archive->zip));
}

static void close_member(rt_stream *stream) {
    member_stream *self = (member_stream *)stream;
    if (self->file)
        zip_fclose(self->file);
    rt_archive_release(self->archive);
}

static retino_status attach(retino_context *context, member_stream *self, const char *member) {
    zip_stat_t facts;
    if (zip_stat(self->archive->zip, member, 0, &facts) != 0 &&
        zip_stat(self->archive->zip, member, ZIP_FL_NOCASE, &facts) != 0)
        return damaged(context, &self->base, "the file has no such part");
    if (facts.size / RT_BEST_DEFLATE_RATIO > (uint64_t)self->archive->size)
        return damaged(context, &self->base, "it claims more bytes than the file can hold");
    self->index = facts.index;
    self->base.most_size = (int64_t)facts.size;
    return restart(context, &self->base);
}

retino_status rt_member_open(retino_context *context, rt_archive *archive, const char *member,
                             rt_stream **stream) {
    static const rt_stream_kind kind = {read_bytes, restart, close_member};
    char name[RT_MESSAGE_SIZE / 2];
    snprintf(name, sizeof name, "%s (%s)", archive->name, member);
    member_stream *self = rt_stream_new(context, &kind, sizeof *self, name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->archive = archive;
    archive->users++;
    return rt_stream_deliver(context, attach(context, self, member), &self->base, stream);
}
