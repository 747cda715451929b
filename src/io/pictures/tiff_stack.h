/* How the pages of a TIFF file make up frames, by the description of ImageJ, OME or tifffile. */
#ifndef RT_IO_PICTURES_TIFF_STACK_H
#define RT_IO_PICTURES_TIFF_STACK_H

#include "io/pictures/frame.h"

/* Puts the pages of each frame's channels side by side, and sets their `planes`. */
retino_status rt_arrange_stack(retino_context *context, const char *description, rt_frame *pages,
                               int64_t count);

#endif
