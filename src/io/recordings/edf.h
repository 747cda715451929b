/* EDF and BDF recordings. */
#ifndef RT_IO_RECORDINGS_EDF_H
#define RT_IO_RECORDINGS_EDF_H

#include "io/stream/input_file.h"
#include "io/stream/stream.h"

bool rt_is_edf(const rt_stream *stream);

retino_status rt_open_edf(retino_context *context, const rt_input_file *file,
                          retino_source **source);

#endif
