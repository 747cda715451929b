/* TIFF pages, with their samples as they are stored: a palette is taken for a way to show them. */
#include "core/types.h"
#include "io/pictures/tiff_stack.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

#define LARGEST_PIECE (INT64_C(1) << 30)

typedef struct tiff_file {
    TIFF *tiff;
    char error[200];
} tiff_file;

static int keep_error(TIFF *tiff, void *user, const char *module, const char *format,
                      va_list arguments) {
    (void)tiff;
    (void)module;
    tiff_file *self = user;
    if (self && !*self->error)
        vsnprintf(self->error, sizeof self->error, format, arguments);
    return 1;
}

static bool open_file(const char *path, tiff_file *self) {
    *self = (tiff_file){0};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, self);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_error, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_PIECE);
    self->tiff = TIFFOpenExt(path, "rm", options); /* m: a mapped file that shrinks would crash */
    TIFFOpenOptionsFree(options);
    return self->tiff != NULL;
}

static retino_status damaged(retino_context *context, const rt_frame *frame,
                             const tiff_file *self) {
    return rt_bad_picture(context, frame, *self->error ? self->error : "it is cut off or damaged");
}

static retino_status note_first_page(retino_context *context, TIFF *tiff, const rt_frame *frame,
                                     bool is_first_file, rt_buffer *description) {
    const char *text = "";
    uint32_t depth = 1;
    uint16_t colours = 0, orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text);
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &colours);
    TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    if (depth > 1)
        return rt_bad_picture(context, frame, "its page is a volume; save a page for each slice");
    if (is_first_file && colours == PHOTOMETRIC_PALETTE)
        rt_note(context, RETINO_NOTE,
                "%s: the stored values were read, not their colours in its palette", frame->path);
    if (is_first_file && orientation != ORIENTATION_TOPLEFT)
        rt_note(context, RETINO_NOTE, "%s: the pixels were read as stored, and not turned",
                frame->path);
    RT_CHECK(rt_buffer_reserve(context, description, (int64_t)strlen(text) + 1, 1, 1));
    memcpy(description->data, text, strlen(text) + 1);
    return RETINO_OK;
}

retino_status rt_list_tiff_pages(retino_context *context, const char *path, rt_buffer *frames,
                                 int64_t *count) {
    retino_status status;
    tiff_file self;
    rt_frame frame = {rt_read_tiff, path, 0};
    if (!open_file(path, &self))
        return damaged(context, &frame, &self);
    int64_t first = *count;
    rt_buffer description = {0};
    RT_TRY(note_first_page(context, self.tiff, &frame, first == 0, &description));
    do {
        uint32_t kind = 0;
        TIFFGetField(self.tiff, TIFFTAG_SUBFILETYPE, &kind);
        frame.offset = TIFFCurrentDirOffset(self.tiff);
        RT_TRY(rt_buffer_reserve(context, frames, *count + 1, 1, sizeof frame));
        if (*count == first || !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            ((rt_frame *)frames->data)[(*count)++] = frame;
    } while (TIFFReadDirectory(self.tiff));
    status = *self.error ? damaged(context, &frame, &self)
                         : rt_arrange_stack(context, description.data,
                                            (rt_frame *)frames->data + first, *count - first);
cleanup:
    rt_buffer_free(&description);
    TIFFClose(self.tiff);
    return status;
}

/* A page is cut into pieces: tiles or strips, of all its samples or of one. */
typedef struct page {
    rt_frame_form form;
    uint16_t samples;
    bool is_tiled, is_planar, is_inverted;
    uint32_t piece_width, piece_height;
} page;

static bool describe(TIFF *tiff, page *out) {
    uint32_t width = 0, height = 0;
    uint16_t bits, format, planar, extras, *extra_kinds, colours = 0, compression;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    bool has_colours = TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &colours);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &out->samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extras, &extra_kinds);
    if (colours == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    bool has_alpha = extras > 0 && extra_kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED;
    out->form = (rt_frame_form){0, height, width, out->samples - has_alpha};
    out->is_inverted =
        has_colours && colours == PHOTOMETRIC_MINISWHITE && format == SAMPLEFORMAT_UINT;
    out->is_tiled = TIFFIsTiled(tiff);
    out->is_planar = planar == PLANARCONFIG_SEPARATE;
    out->piece_width = width;
    if (out->is_tiled)
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &out->piece_width);
    TIFFGetFieldDefaulted(tiff, out->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &out->piece_height);
    return bits % 8 == 0 && bits <= 64 && format >= SAMPLEFORMAT_UINT &&
           format <= SAMPLEFORMAT_IEEEFP && out->piece_width > 0 && out->piece_height > 0 &&
           out->form.channels > 0 &&
           (colours != PHOTOMETRIC_YCBCR || compression == COMPRESSION_JPEG) &&
           rt_type_find("uif"[format - 1], bits / 8, &out->form.type);
}

static bool read_piece(TIFF *tiff, const page *self, int64_t top, int64_t left, uint16_t plane,
                       char *piece, char *pixels) {
    const rt_frame_form *form = &self->form;
    int64_t size = (int64_t)retino_type_size(form->type);
    int64_t height = RT_MIN(self->piece_height, form->height - top);
    int64_t width = RT_MIN(self->piece_width, form->width - left);
    int64_t stride = self->is_planar ? size : size * self->samples;
    int64_t kept = self->is_planar ? size : size * form->channels;
    tmsize_t got =
        self->is_tiled
            ? TIFFReadTile(tiff, piece, (uint32_t)left, (uint32_t)top, 0, plane)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, plane), piece, -1);
    if (got < height * self->piece_width * stride)
        return false;
    for (int64_t row = 0; row < height; row++) {
        char *to = pixels + (((top + row) * form->width + left) * form->channels + plane) * size;
        const char *from = piece + row * self->piece_width * stride;
        if (stride == size * form->channels)
            memcpy(to, from, (size_t)(width * stride));
        for (int64_t i = 0; stride != size * form->channels && i < width; i++)
            memcpy(to + i * form->channels * size, from + i * stride, (size_t)kept);
    }
    return true;
}

retino_status rt_read_tiff(retino_context *context, const rt_frame *frame, rt_frame_form *form,
                           void *pixels) {
    retino_status status;
    tiff_file file;
    page self = {0};
    rt_buffer piece = {0};
    if (!open_file(frame->path, &file))
        return damaged(context, frame, &file);
    if (!TIFFSetSubDirectory(file.tiff, frame->offset))
        RT_TRY(damaged(context, frame, &file));
    if (!describe(file.tiff, &self))
        RT_TRY(rt_bad_picture(context, frame,
                              "its samples are not of 8, 16, 32 or 64 bits, grey or RGB"));
    RT_TRY(rt_settle_form(context, frame, self.form, form, pixels));
    tmsize_t bytes = self.is_tiled ? TIFFTileSize(file.tiff) : TIFFStripSize(file.tiff);
    if (bytes <= 0 || bytes > LARGEST_PIECE)
        RT_TRY(damaged(context, frame, &file));
    RT_TRY(rt_buffer_reserve(context, &piece, pixels ? bytes : 0, 1, 1));
    for (int64_t plane = 0; pixels && plane < (self.is_planar ? form->channels : 1); plane++)
        for (int64_t top = 0; top < form->height; top += self.piece_height)
            for (int64_t left = 0; left < form->width; left += self.piece_width)
                if (!read_piece(file.tiff, &self, top, left, (uint16_t)plane, piece.data, pixels))
                    RT_TRY(damaged(context, frame, &file));
    if (pixels && self.is_inverted)
        rt_invert_frame(form, pixels);
cleanup:
    rt_buffer_free(&piece);
    TIFFClose(file.tiff);
    return status;
}
