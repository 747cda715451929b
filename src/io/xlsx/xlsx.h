/* A sheet of an Excel workbook as a table. */
#ifndef RT_IO_XLSX_XLSX_H
#define RT_IO_XLSX_XLSX_H

#include "core/source.h"
#include "io/stream/archive.h"

#include <retino/files.h>

/* The sheet as text, with tabs between its cells. `key` names it, and may be NULL. */
retino_status rt_open_sheet(retino_context *context, rt_archive *archive, const char *key,
                            rt_stream **stream);

retino_status rt_open_xlsx(retino_context *context, rt_archive *archive,
                           const retino_read_options *options, retino_source **source);

#endif
