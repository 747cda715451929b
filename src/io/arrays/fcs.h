/* Flow Cytometry Standard files, of versions 2.0 to 3.1. */
#ifndef RT_IO_ARRAYS_FCS_H
#define RT_IO_ARRAYS_FCS_H

#include "core/source.h"
#include "io/stream/stream.h"

bool rt_is_fcs(const rt_stream *stream);

/* The stream is owned, even after a failure. */
retino_status rt_open_fcs(retino_context *context, rt_stream *stream, retino_source **source);

#endif
