/* What a build with RETINO_WITH_TIFF off answers. */
#include "io/pictures/frame.h"
#include "io/stream/input_file.h"

retino_status rt_list_tiff_pages(retino_context *context, const char *path, const char *key,
                                 rt_buffer *frames, int64_t *count) {
    (void)key, (void)frames, (void)count;
    return rt_left_out(context, path, "TIFF", "TIFF");
}

retino_status rt_read_tiff(retino_context *context, const rt_frame *frame, rt_frame_form *form,
                           void *pixels) {
    (void)form, (void)pixels;
    return rt_left_out(context, frame->path, "TIFF", "TIFF");
}
