/* ffprobe tells the kind of pixels. ffmpeg then gives the frames as PAM pictures, whose header has
 * their size after any turn that the file asks for. */
#include "core/shape.h"
#include "io/stream/stream.h"
#include "io/text/json.h"
#include "io/video/program.h"
#include "io/video/video.h"

#include <stdlib.h>
#include <string.h>

/* No address in a file can make ffmpeg open anything but another file. */
#define LOCAL_ONLY "-v", "error", "-protocol_whitelist", "file"
#define HEADER_END "ENDHDR\n"

typedef struct video_source {
    retino_source base;
    rt_video facts;
    const char *url, *pixel_format;
    rt_program decoder;
    char header[160];
    bool is_at_values; /* the next frame's header has been read */
} video_source;

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* Colour at half the resolution mixes neighbours just as a lossy codec does. H.264 needs the
 * profile named here to be lossless. */
static bool is_lossless(const json_t *stream) {
    static const char *const codecs[] = {"ffv1", "rawvideo", "huffyuv", "ffvhuff", "utvideo",
                                         "png",  "apng",     "qtrle",   "gif",     "magicyuv",
                                         "tiff", "lagarith", NULL};
    const char *format = rt_json_text(stream, "pix_fmt");
    return (is_among(rt_json_text(stream, "codec_name"), codecs) ||
            strcmp(rt_json_text(stream, "profile"), "High 4:4:4 Predictive") == 0) &&
           !strstr(format, "42") && !strstr(format, "41");
}

static retino_status describe(retino_context *context, video_source *self, const json_t *stream) {
    const char *format = rt_json_text(stream, "pix_fmt");
    if (!*format)
        return RT_FAIL(context, RETINO_UNSUPPORTED,
                       "%s holds no video that ffmpeg can decode; for its sound, save it as WAV or "
                       "FLAC",
                       self->base.name);
    bool is_grey = strncmp(format, "gray", 4) == 0 || strncmp(format, "ya", 2) == 0 ||
                   strncmp(format, "mono", 4) == 0;
    /* Only samples of several bytes have a byte order. */
    const char *order = format + RT_MAX(strlen(format), 2) - 2;
    bool is_deep = is_among(order, (const char *const[]){"le", "be", NULL});
    self->pixel_format = is_grey ? (is_deep ? "gray16be" : "gray") : is_deep ? "rgb48be" : "rgb24";
    char *slash;
    double frames = strtod(rt_json_text(stream, "avg_frame_rate"), &slash);
    retino_source_set_rate(&self->base, *slash == '/' ? frames / strtod(slash + 1, NULL) : 0);
    if (!is_lossless(stream)) {
        char coding[64];
        snprintf(coding, sizeof coding, "%.24s, %.24s", rt_json_text(stream, "codec_name"), format);
        self->facts.lossy_coding = rt_copy_text(context, &self->base.arena, coding);
    }
    return self->base.arena.status;
}

static retino_status probe(retino_context *context, video_source *self) {
    retino_status status;
    rt_program program;
    json_t *document = NULL;
    const char *const arguments[] = {"ffprobe",
                                     LOCAL_ONLY,
                                     "-select_streams",
                                     "V:0",
                                     "-show_entries",
                                     "stream=codec_name,profile,pix_fmt,avg_frame_rate",
                                     "-of",
                                     "json",
                                     "-i",
                                     self->url,
                                     NULL};
    RT_TRY(rt_start_program(context, arguments, self->base.name, &program));
    document = json_loadf(program.process.output, 0, NULL);
    const json_t *stream = json_array_get(json_object_get(document, "streams"), 0);
    /* The decoder will repeat any complaint about a stream that is there. */
    if (!*rt_json_text(stream, "pix_fmt")) {
        while (fgetc(program.process.output) != EOF) {
        }
        RT_TRY(rt_finish_program(context, &program, "cannot read"));
    }
    status = describe(context, self, stream);
cleanup:
    json_decref(document);
    rt_stop_process(&program.process);
    return status;
}

/* A rate given before the input overrides its clock, so no frame is dropped or repeated. */
static retino_status start_decoder(retino_context *context, retino_source *source) {
    video_source *self = (video_source *)source;
    const char *const arguments[] = {
        "ffmpeg", "-nostdin", LOCAL_ONLY,         "-r",   "1",   "-i", self->url,    "-map",
        "0:V:0",  "-pix_fmt", self->pixel_format, "-c:v", "pam", "-f", "image2pipe", "-",
        NULL};
    rt_stop_process(&self->decoder.process);
    self->is_at_values = false;
    return rt_start_program(context, arguments, source->name, &self->decoder);
}

/* False at the end of the frames. */
static bool read_header(video_source *self) {
    for (size_t length = 0; length + 1 < sizeof self->header;
         length += strlen(self->header + length)) {
        if (!fgets(self->header + length, (int)(sizeof self->header - length),
                   self->decoder.process.output) ||
            !self->header[length])
            return false;
        if (strcmp(self->header + length, HEADER_END) == 0)
            return true;
    }
    return false;
}

static int64_t header_number(const video_source *self, const char *key) {
    const char *at = strstr(self->header, key);
    return at ? strtol(at + strlen(key), NULL, 10) : 0;
}

/* ffmpeg scales any later frame of another size to that of the first. */
static retino_status read_frames(retino_context *context, retino_source *source, int64_t most_rows,
                                 rt_block *block) {
    video_source *self = (video_source *)source;
    size_t size = rt_source_row_bytes(source);
    int64_t rows = 0, wanted = RT_MIN(most_rows, rt_block_rows(size));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, wanted, (int64_t)size, 1));
    uint8_t *bytes = source->buffer.data;
    while (rows < wanted && self->decoder.process.is_running) {
        if ((self->is_at_values || read_header(self)) &&
            fread(bytes + (size_t)rows * size, size, 1, self->decoder.process.output) == 1)
            rows++;
        else
            RT_CHECK(rt_finish_program(context, &self->decoder, "cannot read"));
        self->is_at_values = false;
    }
    for (int64_t i = 0; source->type == RETINO_UINT16 && i < rows * source->columns; i++)
        ((uint16_t *)source->buffer.data)[i] = (uint16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
    *block = (rt_block){.data = bytes, .rows = rows};
    return RETINO_OK;
}

static void close_video(retino_source *source) {
    rt_stop_process(&((video_source *)source)->decoder.process);
}

retino_status rt_open_video(retino_context *context, const rt_input_file *file,
                            retino_source **source) {
    static const rt_source_kind kind = {read_frames, start_decoder, close_video};
    video_source *self = rt_source_new(context, &kind, sizeof *self, file->path);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    size_t size = strlen(file->path) + sizeof "file:";
    char *url = RT_NEW(context, &self->base.arena, char, (int64_t)size);
    RT_TRY(self->base.arena.status);
    snprintf(url, size, "file:%s", file->path);
    self->url = url;
    self->base.video = &self->facts;
    RT_TRY(probe(context, self));
    RT_TRY(start_decoder(context, &self->base));
    self->is_at_values = read_header(self);
    if (!self->is_at_values) {
        RT_TRY(rt_finish_program(context, &self->decoder, "cannot read"));
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "%s holds no frames", file->path));
    }
    int64_t channels = header_number(self, "DEPTH");
    retino_shape frame = {channels > 1 ? 3 : 2,
                          {header_number(self, "HEIGHT"), header_number(self, "WIDTH"), channels}};
    status = rt_source_describe(
        context, &self->base,
        header_number(self, "MAXVAL") > UINT8_MAX ? RETINO_UINT16 : RETINO_UINT8, -1, &frame);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
