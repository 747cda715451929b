#include "core/types.h"
#include "io/pictures/samples.h"
#include "io/stream/output.h"
#include "io/video/program.h"
#include "io/video/video.h"

#include <string.h>

#define USUAL_RATE 25 /* frames per second, for rows that have no rate that a player can show */
#define FASTEST_RATE 240

typedef struct container {
    const char *extension, *format;
    bool is_lossless; /* by FFV1. The others are for players, and get ffmpeg's choice of codec. */
} container;

static const container *find_container(const char *path) {
    static const container containers[] = {{".mkv", "matroska", true},
                                           {".avi", "avi", true},
                                           {".mp4", "mp4"},
                                           {".mov", "mov"},
                                           {".webm", "webm"}};
    for (int i = 0; i < RT_COUNT_OF(containers); i++)
        if (rt_has_extension(path, containers[i].extension))
            return &containers[i];
    return NULL;
}

bool rt_names_video(const char *path) {
    return find_container(path);
}

static retino_status start_encoder(retino_context *context, const rt_samples *samples,
                                   const rt_output *output, rt_program *encoder) {
    static const char *const given[2][2] = {{"gray", "gray16be"}, {"rgb24", "rgb48be"}};
    static const char *const kept[2][2] = {{"gray", "gray16le"}, {"bgr0", "gbrp16le"}};
    const container *kind = find_container(output->name);
    bool is_colour = samples->channels > 1, is_deep = samples->depth > 8;
    double own_rate = samples->source->rate;
    char size[48], rate[32], url[RT_PATH_SIZE + sizeof "file:"];
    snprintf(size, sizeof size, "%" PRId64 "x%" PRId64, samples->width, samples->height);
    snprintf(rate, sizeof rate, "%.0f/1000",
             1000 * (own_rate >= 1 && own_rate <= FASTEST_RATE ? own_rate : USUAL_RATE));
    snprintf(url, sizeof url, "file:%s", *output->temporary ? output->temporary : output->name);
    /* Players expect colour at half the resolution, which needs even sides. */
    const char *shown = samples->width % 2 || samples->height % 2 ? "yuv444p" : "yuv420p";
    const char *const arguments[] = {"ffmpeg",
                                     "-v",
                                     "error",
                                     "-y",
                                     "-f",
                                     "rawvideo",
                                     "-pix_fmt",
                                     given[is_colour][is_deep],
                                     "-s",
                                     size,
                                     "-r",
                                     rate,
                                     "-i",
                                     "-",
                                     kind->is_lossless ? "-c:v" : "-crf",
                                     kind->is_lossless ? "ffv1" : "12",
                                     "-pix_fmt",
                                     kind->is_lossless ? kept[is_colour][is_deep] : shown,
                                     "-f",
                                     kind->format,
                                     url,
                                     NULL};
    if (!kind->is_lossless)
        rt_note(context, RETINO_NOTE, "%s is compressed with loss; a .mkv file keeps every value",
                output->name);
    return rt_start_program(context, arguments, output->name, encoder);
}

retino_status rt_write_video(retino_context *context, retino_source *source, const char *path) {
    retino_status status;
    rt_arena arena = {0};
    rt_samples samples;
    rt_output output;
    rt_program encoder = {0};
    rt_block block;
    RT_CHECK(rt_plan_samples(context, source, "video", &samples));
    size_t size = (size_t)(source->columns * samples.depth / 8);
    double *values = RT_NEW(context, &arena, double, source->columns);
    uint8_t *frame = RT_NEW(context, &arena, uint8_t, (int64_t)size);
    RT_TRY(rt_output_open(context, path, RT_VIDEO_FILE, &output));
    RT_TRY(arena.status);
    RT_TRY(start_encoder(context, &samples, &output, &encoder));
    int64_t frames = 0;
    bool is_taking = true;
    do {
        RT_TRY(rt_source_next(context, source, rt_block_rows(rt_source_row_bytes(source)), &block));
        RT_TRY(rt_progress(context, "writing", rt_source_fraction(source)));
        for (int64_t row = 0; is_taking && row < block.rows; row++, frames++) {
            rt_row_to_samples(&samples, &block, row, values, frame);
            is_taking = rt_feed_process(&encoder.process, frame, size);
        }
    } while (is_taking && block.rows > 0);
    RT_TRY(rt_finish_program(context, &encoder, "cannot write"));
    if (!is_taking || frames == 0)
        RT_TRY(RT_FAIL(context, RETINO_IO_ERROR, "cannot write %s: %s", path,
                       frames ? "ffmpeg stopped early" : "a video needs at least one row"));
    status = rt_judge_clipping(context, &samples, frames);
cleanup:
    rt_stop_process(&encoder.process);
    rt_arena_free(&arena);
    return rt_output_close(context, &output, status);
}
