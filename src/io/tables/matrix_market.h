/* Matrix Market files (Boisvert, Pozo and Remington, 1996), alone or in Cell Ranger's folder. */
#ifndef RT_IO_TABLES_MATRIX_MARKET_H
#define RT_IO_TABLES_MATRIX_MARKET_H

#include "core/source.h"
#include "io/stream/stream.h"

bool rt_is_matrix_market(const rt_stream *stream);

/* Owns the stream, even when it fails. */
retino_status rt_open_matrix_market(retino_context *context, rt_stream *stream, bool transposes,
                                    retino_source **source);

/* A matrix of genes by cells, with a list of each beside it. It gives a row for each cell. */
bool rt_is_10x_folder(const char *path);
retino_status rt_open_10x_folder(retino_context *context, const char *path, retino_source **out);

#endif
