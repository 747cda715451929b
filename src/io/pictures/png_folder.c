/* One PNG per row. */
#include "core/pool.h"
#include "io/pictures/class_folders.h"
#include "io/pictures/samples.h"
#include "io/stream/output_folder.h"

#include <retino/files.h>

#include <errno.h>
#include <png.h>

typedef struct picture_job {
    rt_samples plan;
    const rt_class_folders *folders;
    rt_block block;
    int64_t first;    /* the number of the block's first picture */
    double *values;   /* one row per worker */
    uint8_t *samples; /* two bytes per column and worker */
    atomic_int error;
} picture_job;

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
    png_set_IHDR(png, info, (png_uint_32)job->plan.width, (png_uint_32)job->plan.height,
                 job->plan.depth,
                 job->plan.channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int64_t row = 0; row < job->plan.height; row++)
        png_write_row(png,
                      samples + row * job->plan.width * job->plan.channels * job->plan.depth / 8);
    png_write_end(png, NULL);
    return true;
}

static void write_picture(void *argument, int64_t row, int worker) {
    picture_job *job = argument;
    const retino_source *source = job->plan.source;
    if (job->error)
        return;
    double *values = job->values + worker * source->columns;
    uint8_t *samples = job->samples + 2 * source->columns * worker;
    rt_row_to_samples(&job->plan, &job->block, row, values, samples);

    char path[RT_PATH_SIZE];
    snprintf(path, sizeof path, "%.3800s/%s", job->folders->root,
             rt_name_picture(job->folders, row, job->first + row).text);
    FILE *file = rt_open_path(path, RT_TO_CREATE);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, leave_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    bool done = file && info && encode(png, info, job, samples, file);
    if ((file && fclose(file) != 0) || !done)
        job->error = errno ? errno : EIO;
    png_destroy_write_struct(&png, &info);
}

retino_status retino_source_write_classes(retino_context *context, retino_source *source,
                                          const char *classes, const char *folder) {
    rt_class_folders folders;
    picture_job job = {.folders = &folders};
    RT_CHECK(rt_plan_samples(context, source, "PNG", &job.plan));
    rt_output_folder output;
    RT_CHECK(rt_output_folder_open(context, folder, &output));

    retino_status status;
    rt_arena arena = {0};
    job.values = RT_NEW_2D(context, &arena, double, context->threads, source->columns);
    job.samples = RT_NEW_2D(context, &arena, uint8_t, context->threads, 2 * source->columns);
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
    status = rt_judge_clipping(context, &job.plan, job.first);
cleanup:
    rt_arena_free(&arena);
    return rt_output_folder_close(context, &output,
                                  rt_class_folders_close(context, &folders, status));
}
