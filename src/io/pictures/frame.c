#include "io/pictures/frame.h"

retino_status rt_settle_form(retino_context *context, const rt_frame *frame, rt_frame_form found,
                             rt_frame_form *form, const void *pixels) {
    if (!pixels)
        *form = found;
    if (found.has_nodata != form->has_nodata || found.nodata != form->nodata)
        return rt_bad_picture(context, frame, "its nodata value is not that of the first frame");
    if (found.type == form->type && found.height == form->height && found.width == form->width &&
        found.channels == form->channels)
        return RETINO_OK;
    return RT_FAIL(
        context, RETINO_BAD_INPUT,
        "%s has a frame of %" PRId64 "x%" PRId64 "x%" PRId64 " %s, but the first frame is %" PRId64
        "x%" PRId64 "x%" PRId64 " %s (rows x columns x channels)",
        frame->path, found.height, found.width, found.channels, retino_type_name(found.type),
        form->height, form->width, form->channels, retino_type_name(form->type));
}

void rt_invert_frame(const rt_frame_form *form, void *pixels) {
    size_t bytes =
        (size_t)(form->height * form->width * form->channels) * retino_type_size(form->type);
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)pixels)[i] ^= 0xff;
}
