/* IDX, the format of MNIST. */
#ifndef RT_IO_ARRAYS_IDX_H
#define RT_IO_ARRAYS_IDX_H

#include "core/source.h"
#include "io/stream/stream.h"

bool rt_is_idx(const rt_stream *stream);

/* Owns the stream, even when it fails. */
retino_status rt_open_idx(retino_context *context, rt_stream *stream, retino_source **source);

#endif
