/* The file formats of places. */
#ifndef RT_IO_PLACES_PLACES_FILES_H
#define RT_IO_PLACES_PLACES_FILES_H

#include "io/stream/stream.h"
#include "layout/geometry/places.h"

/* The JSON of probeinterface, or of Kilosort 4. */
retino_status rt_read_probe(retino_context *context, rt_stream *stream, retino_places *places);

#endif
