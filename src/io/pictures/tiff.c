/* TIFF pages, through libtiff. */
#include "core/types.h"
#include "io/pictures/tiff_stack.h"
#include "io/pictures/tiff_view.h"
#include "io/text/numbers.h"
#include "platform/files.h"

#define GDAL_NODATA 42113

#include <errno.h>
#include <math.h>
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

/* libtiff reads through these, as it cannot open a path in UTF-8 on Windows. The file is not
 * mapped, as one that shrinks would then crash. */
static tmsize_t read_bytes(thandle_t file, void *bytes, tmsize_t size) {
    return (tmsize_t)fread(bytes, 1, (size_t)size, file);
}

static toff_t seek(thandle_t file, toff_t offset, int origin) {
    return fseeko(file, (int64_t)offset, origin) == 0 ? (toff_t)ftello(file) : (toff_t)-1;
}

static int close_file(thandle_t file) {
    return fclose(file);
}

static toff_t file_size(thandle_t file) {
    rt_file_facts facts;
    rt_facts_of_descriptor(fileno((FILE *)file), &facts);
    return (toff_t)facts.size;
}

static bool open_file(const char *path, tiff_file *self) {
    *self = (tiff_file){0};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return false;
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, self);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_error, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_PIECE);
    FILE *file = rt_open_path(path, RT_TO_READ);
    if (!file)
        snprintf(self->error, sizeof self->error, "%s", strerror(errno));
    else if (!(self->tiff = TIFFClientOpenExt(path, "rm", file, read_bytes, read_bytes, seek,
                                              close_file, file_size, NULL, NULL, options)))
        fclose(file);
    TIFFOpenOptionsFree(options);
    return self->tiff != NULL;
}

static retino_status damaged(retino_context *context, const rt_frame *frame,
                             const tiff_file *self) {
    return rt_bad_picture(context, frame, *self->error ? self->error : "it is cut off or damaged");
}

static retino_status read_notes(retino_context *context, rt_arena *arena, TIFF *tiff,
                                const rt_frame *frame, rt_tiff_notes *notes) {
    const char *description = "", *software = "";
    uint32_t depth = 1;
    uint16_t samples = 1, planar = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    TIFFGetField(tiff, TIFFTAG_SOFTWARE, &software);
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    TIFFGetField(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &planar);
    if (depth > 1)
        return rt_bad_picture(context, frame, "its page is a volume; save a page for each slice");
    *notes = (rt_tiff_notes){rt_copy_text(context, arena, description),
                             rt_copy_text(context, arena, software),
                             planar == PLANARCONFIG_SEPARATE && samples <= 4 ? samples : 0};
    return arena->status;
}

/* libtiff takes a file that ends inside the link to its next page for one that has no next page. A
 * page's list is a count, that many entries, and the link. */
static bool has_whole_link(TIFF *tiff, uint64_t offset) {
    bool is_big = TIFFIsBigTIFF(tiff);
    unsigned char bytes[8];
    size_t size = is_big ? 8 : 2;
    uint64_t entries = 0;
    int descriptor = fileno((FILE *)TIFFClientdata(tiff));
    if (!rt_read_at(descriptor, bytes, size, (int64_t)offset))
        return false;
    for (size_t i = 0; i < size; i++)
        entries = entries << 8 | bytes[TIFFIsBigEndian(tiff) ? i : size - 1 - i];
    uint64_t end = offset + size + (is_big ? 20 * entries + 8 : 12 * entries + 4);
    return rt_read_at(descriptor, bytes, 1, (int64_t)(end - 1));
}

retino_status rt_list_tiff_pages(retino_context *context, const char *path, const char *key,
                                 rt_buffer *frames, int64_t *count) {
    retino_status status;
    tiff_file self;
    rt_frame frame = {rt_read_tiff, path, 0};
    if (!open_file(path, &self))
        return damaged(context, &frame, &self);
    int64_t first = *count;
    rt_arena arena = {0};
    rt_tiff_notes notes;
    RT_TRY(read_notes(context, &arena, self.tiff, &frame, &notes));
    do {
        uint32_t kind = 0;
        TIFFGetField(self.tiff, TIFFTAG_SUBFILETYPE, &kind);
        frame.offset = TIFFCurrentDirOffset(self.tiff);
        RT_TRY(rt_buffer_reserve(context, frames, *count + 1, 1, sizeof frame));
        if (*count == first || !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            ((rt_frame *)frames->data)[(*count)++] = frame;
    } while (TIFFReadDirectory(self.tiff));
    status = *self.error || !has_whole_link(self.tiff, frame.offset)
                 ? damaged(context, &frame, &self)
                 : rt_arrange_stack(context, &notes, key, frames, first, count);
cleanup:
    rt_arena_free(&arena);
    TIFFClose(self.tiff);
    return status;
}

/* A page is cut into pieces: tiles or strips, of all its samples or of one. */
typedef struct page {
    rt_frame_form form; /* as stored, with a byte for each sample of fewer bits */
    rt_tiff_view view;
    uint16_t samples, bits, first_plane;
    bool is_tiled, is_planar, is_inverted;
    uint32_t piece_width, piece_height;
} page;

/* A version of libtiff that does not know the tag gives it with its length. */
static void read_nodata(TIFF *tiff, rt_frame_form *form) {
    const TIFFField *field = TIFFFindField(tiff, GDAL_NODATA, TIFF_ASCII);
    const char *text = NULL;
    uint32_t length = 0;
    if (field && TIFFFieldPassCount(field))
        TIFFGetField(tiff, GDAL_NODATA, &length, &text);
    else if (field && TIFFGetField(tiff, GDAL_NODATA, &text))
        length = (uint32_t)strlen(text);
    double value;
    form->has_nodata =
        text && rt_parse_number(text, text + length, '.', &value) > text && !isnan(value);
    form->nodata = form->has_nodata ? value : 0;
}

/* The palette of one channel among several is only its tint, and Pillow knows none beyond 8 bits.
 */
static void read_view(TIFF *tiff, const rt_frame *frame, bool has_palette, page *out) {
    rt_tiff_view *view = &out->view;
    if (!TIFFGetField(tiff, TIFFTAG_ORIENTATION, &view->orientation) || view->orientation < 1 ||
        view->orientation > 8)
        view->orientation = 1;
    if (has_palette && out->bits <= 8 && out->form.channels == 1 && frame->planes <= 1)
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &view->palette[0], &view->palette[1],
                     &view->palette[2]);
}

static bool describe(TIFF *tiff, const rt_frame *frame, page *out) {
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
    bool has_alpha =
        !frame->keeps_alpha && extras > 0 && extra_kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED;
    out->form = (rt_frame_form){0, height, width, frame->sample ? 1 : out->samples - has_alpha};
    out->first_plane = frame->sample ? frame->sample - 1 : 0;
    out->bits = bits;
    read_nodata(tiff, &out->form);
    read_view(tiff, frame, colours == PHOTOMETRIC_PALETTE, out);
    out->is_inverted =
        has_colours && colours == PHOTOMETRIC_MINISWHITE && format == SAMPLEFORMAT_UINT;
    out->is_tiled = TIFFIsTiled(tiff);
    out->is_planar = planar == PLANARCONFIG_SEPARATE;
    out->piece_width = width;
    if (out->is_tiled)
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &out->piece_width);
    TIFFGetFieldDefaulted(tiff, out->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &out->piece_height);
    bool is_packed = (bits == 1 || bits == 2 || bits == 4) && out->samples == 1;
    return (bits % 8 == 0 || is_packed) && bits <= 64 && format >= SAMPLEFORMAT_UINT &&
           format <= SAMPLEFORMAT_IEEEFP && out->piece_width > 0 && out->piece_height > 0 &&
           out->form.channels > 0 &&
           (colours != PHOTOMETRIC_YCBCR || compression == COMPRESSION_JPEG) &&
           rt_type_find("uif"[format - 1], (bits + 7) / 8, &out->form.type);
}

/* Grey levels are stretched to 255, and the indices of a palette are not. */
static void unpack_line(const page *self, const unsigned char *from, int64_t width,
                        unsigned char *to) {
    int top = (1 << self->bits) - 1, factor = self->view.palette[0] ? 1 : 255 / top;
    for (int64_t i = 0, bit = 0; i < width; i++, bit += self->bits)
        to[i] = (unsigned char)((from[bit / 8] >> (8 - self->bits - bit % 8) & top) * factor);
}

static bool read_piece(TIFF *tiff, const page *self, int64_t top, int64_t left, uint16_t plane,
                       char *piece, char *pixels) {
    const rt_frame_form *form = &self->form;
    int64_t size = (int64_t)retino_type_size(form->type);
    int64_t height = RT_MIN(self->piece_height, form->height - top);
    int64_t width = RT_MIN(self->piece_width, form->width - left);
    int64_t stride = self->is_planar ? size : size * self->samples;
    int64_t kept = self->is_planar ? size : size * form->channels;
    int64_t line = self->bits < 8 ? rt_ceil_div((int64_t)self->piece_width * self->bits, 8)
                                  : self->piece_width * stride;
    uint16_t stored = self->first_plane + plane;
    tmsize_t got =
        self->is_tiled
            ? TIFFReadTile(tiff, piece, (uint32_t)left, (uint32_t)top, 0, stored)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, stored), piece, -1);
    if (got < height * line)
        return false;
    for (int64_t row = 0; row < height; row++) {
        char *to = pixels + (((top + row) * form->width + left) * form->channels + plane) * size;
        const char *from = piece + row * line;
        if (self->bits < 8)
            unpack_line(self, (const unsigned char *)from, width, (unsigned char *)to);
        else if (stride == size * form->channels)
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
    rt_buffer piece = {0}, stored = {0};
    if (!open_file(frame->path, &file))
        return damaged(context, frame, &file);
    if (!TIFFSetSubDirectory(file.tiff, frame->offset))
        RT_TRY(damaged(context, frame, &file));
    if (!describe(file.tiff, frame, &self))
        RT_TRY(rt_bad_picture(context, frame,
                              "its samples are not of 1, 2, 4, 8, 16, 32 or 64 bits, grey or RGB"));
    RT_TRY(rt_settle_form(context, frame, rt_shown_form(&self.view, self.form), form, pixels));
    tmsize_t bytes = self.is_tiled ? TIFFTileSize(file.tiff) : TIFFStripSize(file.tiff);
    if (bytes <= 0 || bytes > LARGEST_PIECE)
        RT_TRY(damaged(context, frame, &file));
    if (!pixels)
        goto cleanup;

    const rt_frame_form *own = &self.form;
    void *target = pixels;
    RT_TRY(rt_buffer_reserve(context, &piece, bytes, 1, 1));
    if (!rt_changes_nothing(&self.view)) {
        RT_TRY(rt_buffer_reserve(context, &stored, own->height * own->width, own->channels,
                                 retino_type_size(own->type)));
        target = stored.data;
    }
    for (int64_t plane = 0; plane < (self.is_planar ? own->channels : 1); plane++)
        for (int64_t top = 0; top < own->height; top += self.piece_height)
            for (int64_t left = 0; left < own->width; left += self.piece_width)
                if (!read_piece(file.tiff, &self, top, left, (uint16_t)plane, piece.data, target))
                    RT_TRY(damaged(context, frame, &file));
    if (self.is_inverted)
        rt_invert_frame(own, target);
    if (target != pixels)
        rt_show_pixels(&self.view, *own, target, pixels);
cleanup:
    rt_buffer_free(&stored);
    rt_buffer_free(&piece);
    TIFFClose(file.tiff);
    return status;
}
