/* The file formats of places. A reader that fails leaves what it made in `*places`. */
#ifndef RT_IO_PLACES_PLACES_FILES_H
#define RT_IO_PLACES_PLACES_FILES_H

#include "io/stream/stream.h"
#include "layout/geometry/places.h"

/* The JSON of probeinterface, or of Kilosort 4. */
retino_status rt_read_probe_json(retino_context *context, rt_stream *stream, retino_places **out);

/* The Python literals of Klusta and SpyKING CIRCUS. */
retino_status rt_read_prb(retino_context *context, rt_stream *stream, retino_places **places);

/* The XML of acoular. */
retino_status rt_read_microphones(retino_context *context, rt_stream *stream, retino_places **out);

/* Kilosort's chanMap.mat. */
retino_status rt_read_channel_map(retino_context *context, const char *path,
                                  retino_places **places);

#endif
