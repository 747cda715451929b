/* Keeps outputs off the files that a run reads, off each other, and off files of another kind.
 * Files are known by device and inode, so links and other spellings of a path are seen through. */
#ifndef RT_IO_STREAM_GUARD_H
#define RT_IO_STREAM_GUARD_H

#include "core/context.h"
#include "io/stream/file_kind.h"
#include "platform/files.h"

/* Records an input. Fails if it is one of the reserved outputs. */
retino_status rt_guard_input(retino_context *context, const char *name, const rt_file_facts *facts);

/* Fails if writing that kind of file to `path` would replace an input, or a file of another kind.
 */
retino_status rt_guard_output(retino_context *context, const char *path, rt_file_kind kind);

/* Records an output that is yet to be written. Fails if it was reserved before. */
retino_status rt_reserve_output(retino_context *context, const char *path);

#endif
