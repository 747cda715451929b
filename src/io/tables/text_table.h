/* Delimited text as a row source. */
#ifndef RT_IO_TABLES_TEXT_TABLE_H
#define RT_IO_TABLES_TEXT_TABLE_H

#include "core/source.h"
#include "io/stream/stream.h"

#include <retino/files.h>

/* Owns the stream, even when it fails. */
retino_status rt_open_text_table(retino_context *context, rt_stream *stream,
                                 const retino_read_options *options, retino_source **source);

#endif
