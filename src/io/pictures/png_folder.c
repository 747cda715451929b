/* One PNG per row, in colour if the last of its three axes is 3.  8- and 16-bit values are kept;
 * others are scaled from black to white. */
#include "core/pool.h"
#include "core/shape.h"
#include "core/types.h"
#include "io/pictures/class_folders.h"
#include "io/stream/output_folder.h"

#include <retino/files.h>

#include <errno.h>
#include <math.h>
#include <png.h>

/* A new batch from the same source leaves the fit's range with a few values, never with this share.
 */
#define MOST_CLIPPED 0.01

typedef struct picture_job {
    const retino_source *source;
    const rt_class_folders *folders;
    int64_t width, height, channels;
    int depth;
    rt_block block;
    int64_t first;    /* the number of the block's first picture */
    double *values;   /* one row per worker */
    uint8_t *samples; /* two bytes per column and worker */
    atomic_int error;
    atomic_llong clipped; /* values */
} picture_job;

static void to_samples(picture_job *job, const double *values, uint8_t *samples) {
    const retino_source *source = job->source;
    double black = source->black, white = source->white, top = job->depth == 16 ? 65535 : 255;
    if (source->type == RETINO_UINT8 || source->type == RETINO_UINT16) {
        black = 0;
        white = top;
    } else if (black == white) {
        black = INFINITY;
        white = -INFINITY;
        for (int64_t i = 0; i < source->columns; i++) {
            black = fmin(black, values[i]);
            white = fmax(white, values[i]);
        }
    }
    int64_t clipped = 0;
    for (int64_t i = 0; i < source->columns; i++) {
        double exact = (values[i] - black) / (white - black) * top;
        long level = lrint(fmin(fmax(exact, 0), top));
        clipped += (exact < -1 || exact > top + 1) && values[i] != source->empty;
        if (job->depth == 16)
            *samples++ = (uint8_t)(level >> 8);
        *samples++ = (uint8_t)level;
    }
    job->clipped += clipped;
}

static void leave_quietly(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static bool encode(png_structp png, png_infop info, const picture_job *job, const uint8_t *samples,
                   FILE *file) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, (png_uint_32)job->width, (png_uint_32)job->height, job->depth,
                 job->channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int64_t row = 0; row < job->height; row++)
        png_write_row(png, samples + row * job->width * job->channels * job->depth / 8);
    png_write_end(png, NULL);
    return true;
}

static void write_picture(void *argument, int64_t row, int worker) {
    picture_job *job = argument;
    const retino_source *source = job->source;
    if (job->error)
        return;
    double *values = job->values + worker * source->columns;
    uint8_t *samples = job->samples + 2 * source->columns * worker;
    rt_to_doubles(source->type,
                  (const char *)job->block.data + (size_t)row * rt_source_row_bytes(source),
                  source->columns, values);
    to_samples(job, values, samples);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.3800s/%s", job->folders->root,
             rt_name_picture(job->folders, row, job->first + row).text);
    FILE *file = fopen(path, "wbxe");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, leave_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    bool done = file && info && encode(png, info, job, samples, file);
    if ((file && fclose(file) != 0) || !done)
        job->error = errno ? errno : EIO;
    png_destroy_write_struct(&png, &info);
}

static retino_status judge_clipping(retino_context *context, const picture_job *job) {
    const retino_source *source = job->source;
    double share = (double)job->clipped / fmax((double)job->first * (double)source->columns, 1);
    if (share > MOST_CLIPPED && !source->may_clip)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s: %.2g%% of the values lie beyond the fit's range of %g to %g, which is all "
            "that a PNG spans; write an array, fit on such rows too, or give --clip",
            source->name, 100 * share, source->black, source->white);
    if (share > 0)
        rt_note(context, RETINO_WARNING,
                "%s: %.2g%% of the values lie beyond the fit's range of %g to %g, and were clipped "
                "to black or white",
                source->name, 100 * share, source->black, source->white);
    return RETINO_OK;
}

retino_status retino_source_write_classes(retino_context *context, retino_source *source,
                                          const char *classes, const char *folder) {
    const retino_shape *shape = &source->row_shape;
    bool is_colour = shape->axes == 3 && shape->extent[2] == 3;
    if (shape->axes > 2 && !is_colour)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a PNG cannot hold rows of shape %s; write a .npy file",
                       rt_shape_format(shape).text);
    rt_output_folder output;
    RT_CHECK(rt_output_folder_open(context, folder, &output));

    retino_status status;
    rt_arena arena = {0};
    rt_class_folders folders;
    int64_t width = shape->extent[shape->axes - 1 - is_colour], channels = is_colour ? 3 : 1;
    picture_job job = {
        .source = source,
        .folders = &folders,
        .width = width,
        .height = source->columns / width / channels,
        .channels = channels,
        .depth = source->type == RETINO_UINT16 ? 16 : 8,
        .values = RT_NEW_2D(context, &arena, double, context->threads, source->columns),
        .samples = RT_NEW_2D(context, &arena, uint8_t, context->threads, 2 * source->columns)};
    RT_TRY(rt_class_folders_open(context, source, classes, output.temporary, &folders));
    RT_TRY(arena.status);
    do {
        job.first += job.block.rows;
        RT_TRY(rt_source_next(context, source, rt_block_rows(rt_source_row_bytes(source)),
                              &job.block));
        RT_TRY(rt_progress(context, "writing", rt_source_fraction(source)));
        RT_TRY(rt_class_folders_add(context, &folders, job.first));
        RT_TRY(rt_parallel(context, job.block.rows, write_picture, &job));
        if (job.error)
            RT_TRY(rt_cannot_write(context, folder, job.error));
    } while (job.block.rows > 0);
    status = judge_clipping(context, &job);
cleanup:
    rt_arena_free(&arena);
    return rt_output_folder_close(context, &output,
                                  rt_class_folders_close(context, &folders, status));
}
