#include "io/pictures/frame.h"
#include "io/stream/stream.h"
#include "platform/files.h"

#include <png.h>
#include <stdio.h>

typedef struct reading {
    retino_context *context;
    const rt_frame *frame;
} reading;

static void on_error(png_structp png, png_const_charp message) {
    const reading *self = png_get_error_ptr(png);
    rt_bad_picture(self->context, self->frame, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* Not libpng's simplified interface, which changes values by the file's gamma. */
static retino_status decode(const reading *self, png_structp png, png_infop info,
                            rt_frame_form *form, unsigned char *pixels) {
    if (setjmp(png_jmpbuf(png)))
        return RETINO_BAD_INPUT;
    png_read_info(png, info);
    png_set_expand(png);
    png_set_strip_alpha(png);
    if (!RT_BIG_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    rt_frame_form found = {png_get_bit_depth(png, info) == 16 ? RETINO_UINT16 : RETINO_UINT8,
                           png_get_image_height(png, info), png_get_image_width(png, info),
                           png_get_channels(png, info)};
    RT_CHECK(rt_settle_form(self->context, self->frame, found, form, pixels));
    for (int64_t row = 0; pixels && row < passes * found.height; row++)
        png_read_row(png, pixels + row % found.height * png_get_rowbytes(png, info), NULL);
    if (pixels)
        png_read_end(png, NULL);
    return RETINO_OK;
}

/* libpng would give only the first frame. An animation says so in a chunk before the pixels. */
static bool is_animated(FILE *file) {
    unsigned char chunk[12];
    bool has_frames = false;
    for (off_t at = 8;
         fseeko(file, at, SEEK_SET) == 0 && fread(chunk, sizeof chunk, 1, file) == 1 &&
         memcmp(chunk + 4, "IDAT", 4) != 0;
         at += 12 + (off_t)png_get_uint_32(chunk))
        has_frames |= memcmp(chunk + 4, "acTL", 4) == 0 && png_get_uint_32(chunk + 8) > 1;
    return fseeko(file, 0, SEEK_SET) == 0 && has_frames;
}

retino_status rt_read_png(retino_context *context, const rt_frame *frame, rt_frame_form *form,
                          void *pixels) {
    reading self = {context, frame};
    FILE *file = rt_open_path(frame->path, RT_TO_READ);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    retino_status status =
        !file || !info ? rt_bad_picture(context, frame, "it cannot be opened")
        : is_animated(file)
            ? rt_bad_picture(context, frame,
                             "it is an animation; save its frames apart, or as a TIFF stack")
            : decode(&self, png, info, form, pixels);
    png_destroy_read_struct(&png, &info, NULL);
    if (file)
        fclose(file);
    return status;
}
