/* What a reader gets that opens its file by the path. */
#ifndef RT_IO_STREAM_INPUT_FILE_H
#define RT_IO_STREAM_INPUT_FILE_H

#include "core/source.h"

#include <retino/files.h>

typedef struct rt_input_file {
    const char *path;
    int64_t size;
    const retino_read_options *options;
} rt_input_file;

/* The answer of a format that this build leaves out. `option` ends the name of its CMake option. */
static inline retino_status rt_left_out(retino_context *context, const char *path,
                                        const char *format, const char *option) {
    return RT_FAIL(
        context, RETINO_UNSUPPORTED,
        "%s: this build of retino leaves out %s; use a wheel, or build with -DRETINO_WITH_%s=ON",
        path, format, option);
}

#endif
