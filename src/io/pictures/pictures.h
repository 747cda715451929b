/* Pictures as rows. Grey ones have two axes, and colour ones a third; transparency is dropped. */
#ifndef RT_IO_PICTURES_PICTURES_H
#define RT_IO_PICTURES_PICTURES_H

#include "core/source.h"

/* Whether the path is a folder, or a file that begins like a picture. */
bool rt_holds_pictures(const char *path);

retino_status rt_open_pictures(retino_context *context, const char *const *paths, int64_t count,
                               const char *key, retino_source **source);

#endif
