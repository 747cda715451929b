/* For methods that read a table many times. */
#ifndef RT_CORE_SOURCES_CACHED_SOURCE_H
#define RT_CORE_SOURCES_CACHED_SOURCE_H

#include "core/source.h"

/* The rows of `input`, which it borrows. Where that is slow to read again, or a pipe, they are kept
 * if they fit in `room` bytes. */
retino_status rt_cached_source(retino_context *context, retino_source *input, double room,
                               retino_source **source);

#endif
