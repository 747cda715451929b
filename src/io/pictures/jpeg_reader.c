#include "io/pictures/frame.h"
#include "platform/files.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct reading {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
} reading;

static void on_error(j_common_ptr jpeg) {
    reading *self = (reading *)jpeg;
    jpeg->err->format_message(jpeg, self->message);
    longjmp(self->escape, 1);
}

/* libjpeg only warns of lost data, and fills in grey. The two that pass here lose nothing. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR)
        on_error(jpeg);
}

static retino_status decode(retino_context *context, reading *self, const rt_frame *frame,
                            FILE *file, rt_frame_form *form, unsigned char *pixels) {
    j_decompress_ptr jpeg = &self->jpeg;
    if (setjmp(self->escape))
        return rt_bad_picture(context, frame, self->message);
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, file);
    jpeg_read_header(jpeg, TRUE);
    jpeg_calc_output_dimensions(jpeg);
    rt_frame_form found = {RETINO_UINT8, jpeg->output_height, jpeg->output_width,
                           jpeg->output_components};
    RT_CHECK(rt_settle_form(context, frame, found, form, pixels));
    if (!pixels)
        return RETINO_OK;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        unsigned char *line = pixels + jpeg->output_scanline * found.width * found.channels;
        jpeg_read_scanlines(jpeg, &line, 1);
    }
    /* Inks are stored inverted, as Adobe began to. */
    if (jpeg->out_color_space == JCS_CMYK)
        rt_invert_frame(form, pixels);
    return RETINO_OK;
}

retino_status rt_read_jpeg(retino_context *context, const rt_frame *frame, rt_frame_form *form,
                           void *pixels) {
    FILE *file = rt_open_path(frame->path, RT_TO_READ);
    if (!file)
        return rt_bad_picture(context, frame, "it cannot be opened");
    reading self = {0};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    retino_status status = decode(context, &self, frame, file, form, pixels);
    jpeg_destroy_decompress(&self.jpeg);
    fclose(file);
    return status;
}
