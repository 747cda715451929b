/* Formats that retino does not read, but can name. */
#ifndef RT_IO_FOREIGN_H
#define RT_IO_FOREIGN_H

#include "io/stream/stream.h"

/* Fails with the format's name and a way forward, if it is one of them. `stream` is NULL for a
 * folder. */
retino_status rt_refuse_foreign(retino_context *context, const char *path, const rt_stream *stream);

bool rt_is_foreign_folder(const char *path);
bool rt_has_foreign_name(const char *path);

#endif
