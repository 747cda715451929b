/* Writes a folder with one PNG per row. */
#ifndef RT_IO_PICTURES_PNG_FOLDER_H
#define RT_IO_PICTURES_PNG_FOLDER_H

#include "core/source.h"

retino_status rt_write_pngs(retino_context *context, retino_source *source, const char *folder);

#endif
