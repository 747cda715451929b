/* One picture, or one page of a TIFF file, and the readers of each format. */
#ifndef RT_IO_PICTURES_FRAME_H
#define RT_IO_PICTURES_FRAME_H

#include "core/source.h"

typedef struct rt_frame rt_frame;

typedef struct rt_frame_form {
    retino_type type;
    int64_t height, width, channels;
    bool has_nodata; /* GeoTIFF's value for a gap */
    double nodata;
} rt_frame_form;

/* With NULL for `pixels` it sets the form. Otherwise the frame must have that form. It uses the
 * context only for the message. */
typedef retino_status rt_frame_reader(retino_context *context, const rt_frame *frame,
                                      rt_frame_form *form, void *pixels);

struct rt_frame {
    rt_frame_reader *read;
    const char *path;
    uint64_t offset; /* of a TIFF file's page */
    /* Frames in a row that are the channels of one picture, and pictures that are the slices of one
     * volume. 0 counts as 1. */
    int32_t planes, slices;
    int16_t sample;   /* from 1, where the frame is only that one of its page's samples */
    bool keeps_alpha; /* which is in truth one more channel */
};

rt_frame_reader rt_read_png, rt_read_jpeg, rt_read_tiff;

/* Appends to a list of rt_frame. `key` picks among the images of an OME file, and may be NULL. */
retino_status rt_list_tiff_pages(retino_context *context, const char *path, const char *key,
                                 rt_buffer *frames, int64_t *count);

/* For a reader that has found its frame's form: sets `form`, or checks that it is the same. */
retino_status rt_settle_form(retino_context *context, const rt_frame *frame, rt_frame_form found,
                             rt_frame_form *form, const void *pixels);

/* For unsigned samples in which 0 is white, or full ink. */
void rt_invert_frame(const rt_frame_form *form, void *pixels);

static inline retino_status rt_bad_picture(retino_context *context, const rt_frame *frame,
                                           const char *cause) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "cannot read the picture %s: %s", frame->path, cause);
}

#endif
