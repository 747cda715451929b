/* Members of zip files. */
#ifndef RT_IO_STREAM_ARCHIVE_H
#define RT_IO_STREAM_ARCHIVE_H

#include "io/stream/stream.h"

#include <zip.h>

/* Shared by its members' streams, and closed when the last of its users lets go. */
typedef struct rt_archive {
    rt_arena arena;
    const char *name;
    zip_t *zip;
    int64_t size;
    int users;
} rt_archive;

retino_status rt_archive_open(retino_context *context, const char *path, rt_archive **archive);
void rt_archive_release(rt_archive *archive);

static inline bool rt_archive_has(const rt_archive *archive, const char *member) {
    return zip_name_locate(archive->zip, member, 0) >= 0;
}

retino_status rt_member_open(retino_context *context, rt_archive *archive, const char *member,
                             rt_stream **stream);

#endif
