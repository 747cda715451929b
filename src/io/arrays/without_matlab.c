/* What a build with RETINO_WITH_MATLAB off answers. */
#include "io/arrays/matlab.h"

retino_status rt_open_matlab(retino_context *context, const rt_input_file *file,
                             retino_source **source) {
    (void)source;
    return rt_left_out(context, file->path, "MATLAB files", "MATLAB");
}

retino_status rt_write_matlab_lists(retino_context *context, const char *path,
                                    const rt_matlab_list *lists, int count, int64_t length) {
    (void)lists, (void)count, (void)length;
    return rt_left_out(context, path, "MATLAB files", "MATLAB");
}
