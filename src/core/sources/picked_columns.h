/* Some of another source's columns, in any order. */
#ifndef RT_CORE_SOURCES_PICKED_COLUMNS_H
#define RT_CORE_SOURCES_PICKED_COLUMNS_H

#include "core/source.h"

/* Borrows `input`, and copies the list of its columns. The result has their names. */
retino_status rt_pick_columns(retino_context *context, retino_source *input, const int32_t *picks,
                              int64_t count, retino_source **source);

#endif
