/* Tells a file's format from its first bytes, and opens it. */
#ifndef RT_IO_DETECT_H
#define RT_IO_DETECT_H

#include "core/source.h"

#include <retino/files.h>

/* Any other folder stands for its pictures. */
bool rt_is_table_folder(const char *path);

retino_status rt_open_file(retino_context *context, const char *path,
                           const retino_read_options *options, retino_source **source);

#endif
