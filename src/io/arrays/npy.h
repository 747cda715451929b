/* NumPy's .npy format, versions 1 to 3. */
#ifndef RT_IO_ARRAYS_NPY_H
#define RT_IO_ARRAYS_NPY_H

#include "io/arrays/array_source.h"

/* What we write: room for any shape, and a multiple of 64 as the format asks. */
#define RT_NPY_HEADER_BYTES 256

void rt_npy_format_header(retino_type type, const retino_shape *shape, char *header);

/* `bytes` begins with the header, whose length goes to `used`. */
retino_status rt_npy_parse_header(retino_context *context, const char *name, const char *bytes,
                                  size_t size, rt_array_form *form, size_t *used);

/* Leaves the stream at the first value. */
retino_status rt_npy_read_header(retino_context *context, rt_stream *stream, rt_array_form *form);

bool rt_is_npy(const rt_stream *stream);

/* Owns the stream, even when it fails. */
retino_status rt_open_npy(retino_context *context, rt_stream *stream, retino_source **source);

retino_status rt_write_npy(retino_context *context, retino_source *source, const char *path);

#endif
