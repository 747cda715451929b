/* One reader and at most one writer per format. A reader owns its stream, even when it fails. */
#ifndef RT_IO_FORMATS_H
#define RT_IO_FORMATS_H

#include "core/source.h"
#include "io/stream.h"

#include <retino/files.h>

/* How an array lies in a file. Its first axis counts the rows; -1 takes all there are. */
typedef struct rt_array_form {
    retino_type type;
    retino_shape shape;
    bool swapped; /* not in the machine's byte order */
    bool fortran; /* the first axis varies fastest */
} rt_array_form;

#define RT_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* The array begins at the stream's position. */
retino_status rt_open_array(retino_context *context, rt_stream *stream, const rt_array_form *form,
                            retino_source **source);

bool rt_is_npy(const rt_stream *stream);
retino_status rt_open_npy(retino_context *context, rt_stream *stream, retino_source **source);

bool rt_is_idx(const rt_stream *stream);
retino_status rt_open_idx(retino_context *context, rt_stream *stream, retino_source **source);

retino_status rt_open_text_table(retino_context *context, rt_stream *stream,
                                 const retino_read_options *options, retino_source **source);

retino_status rt_open_file(retino_context *context, const char *path,
                           const retino_read_options *options, retino_source **source);

/* These own the sources that they are given, even when they fail. */
retino_status rt_chain(retino_context *context, retino_source **parts, int64_t count,
                       retino_source **source);
retino_status rt_select_columns(retino_context *context, retino_source *table,
                                const retino_read_options *options, retino_source **source);
retino_status rt_transpose(retino_context *context, retino_source *table, retino_source **source);

retino_status rt_write_npy(retino_context *context, retino_source *source, const char *path);
retino_status rt_write_csv(retino_context *context, retino_source *source, const char *path);
retino_status rt_write_pngs(retino_context *context, retino_source *source, const char *folder);

#endif
