/* SpikeGLX's recordings: a .bin of samples, and a .meta of lines that each set a key. */
#ifndef RT_IO_RECORDINGS_SPIKEGLX_H
#define RT_IO_RECORDINGS_SPIKEGLX_H

#include "io/recordings/interleaved.h"
#include "io/stream/stream.h"

/* Whether the path is either file of such a pair. */
bool rt_is_spikeglx(const char *path);

retino_status rt_open_spikeglx(retino_context *context, const char *path, retino_source **source);

/* The map in a .meta, which needs no .bin beside it. */
retino_status rt_read_spikeglx_map(retino_context *context, rt_stream *stream,
                                   retino_places **places);

#endif
