/* The rows of a binary array in a stream. */
#ifndef RT_IO_ARRAYS_ARRAY_SOURCE_H
#define RT_IO_ARRAYS_ARRAY_SOURCE_H

#include "core/source.h"
#include "io/stream/stream.h"

/* How an array lies in a file. Its first axis counts the rows; -1 takes all there are. */
typedef struct rt_array_form {
    retino_type type;
    retino_shape shape;
    bool swapped;   /* not in the machine's byte order */
    bool fortran;   /* the first axis varies fastest */
    bool may_go_on; /* with a part of one more row, as a recording that was cut off does */
    char kind;      /* NumPy's letter, which says what a refused array holds */
} rt_array_form;

/* The array begins at the stream's position. The stream is owned, even after a failure. */
retino_status rt_open_array(retino_context *context, rt_stream *stream, const rt_array_form *form,
                            retino_source **source);

#endif
