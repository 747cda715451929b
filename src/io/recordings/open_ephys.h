/* Open Ephys's binary format: structure.oebin describes the streams of a recording, each of which
 * has a continuous.dat. */
#ifndef RT_IO_RECORDINGS_OPEN_EPHYS_H
#define RT_IO_RECORDINGS_OPEN_EPHYS_H

#include "core/source.h"

/* Whether the path is either of those files, or a folder with recordings in it. */
bool rt_is_open_ephys(const char *path);

/* `key` names a stream, and may be NULL. */
retino_status rt_open_open_ephys(retino_context *context, const char *path, const char *key,
                                 retino_source **source);

#endif
