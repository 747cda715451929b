/* A sheet of an Excel workbook as a table. */
#ifndef RT_IO_XLSX_XLSX_H
#define RT_IO_XLSX_XLSX_H

#include "core/source.h"
#include "io/stream/archive.h"

#include <retino/files.h>

retino_status rt_open_xlsx(retino_context *context, rt_archive *archive,
                           const retino_read_options *options, retino_source **source);

#endif
