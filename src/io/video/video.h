/* Video files, as a row for each frame: height x width, and x 3 in colour. */
#ifndef RT_IO_VIDEO_VIDEO_H
#define RT_IO_VIDEO_VIDEO_H

#include "io/stream/input_file.h"

/* Reads the first video stream. */
retino_status rt_open_video(retino_context *context, const rt_input_file *file,
                            retino_source **source);

/* Whether rt_write_video() knows the name's extension. */
bool rt_names_video(const char *path);
retino_status rt_write_video(retino_context *context, retino_source *source, const char *path);

#endif
