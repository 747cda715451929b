#include "layout/prediction/frames.h"

#include "core/pool.h"
#include "core/types.h"
#include "layout/prediction/tuning.h"

#include <retino/layout.h>

#include <string.h>

static const int near_ranks[] = NEAR_RANKS;
enum {
    CHANGES = RT_COUNT_OF(near_ranks),
    BATCH = 256 /* pixels in a task */
};

typedef struct reading {
    const rt_pixels *pixels;
    rt_frames *frames;
    rt_frame_view view;
    int rows, channels; /* one channel stands for all if they are equal, as in grey video */
    const void **sample;
    double centre, scale;     /* that make grey levels of the values */
    int32_t (*near)[CHANGES]; /* for each row, those that it is compared with */
    float cosines[RETINO_MAX_CHANNELS][RETINO_MAX_CHANNELS];
} reading;

/* A pixel's channels in a row. A gap takes the mean of the whole table. */
static void read_pixel(const reading *self, int32_t pixel, int row, double *values) {
    const retino_moments *moments = self->pixels->moments;
    int channels = self->channels;
    size_t first =
        (size_t)self->pixels->graph->columns.column[pixel] * (size_t)self->pixels->channels;
    rt_to_doubles(moments->type,
                  (const char *)self->sample[row] + first * retino_type_size(moments->type),
                  channels, values);
    for (int channel = 0; channel < channels; channel++)
        values[channel] = isnan(values[channel]) ? self->centre : values[channel];
}

static bool are_channels_equal(const reading *self) {
    double values[RETINO_MAX_CHANNELS];
    bool are_equal = true;
    for (int32_t draw = 0; draw < RT_MIN(self->pixels->graph->columns.count, SURVEYED_PIXELS);
         draw++) {
        read_pixel(self, rt_drawn_column(&self->pixels->graph->columns, draw),
                   (int)(draw % self->pixels->moments->sample.count), values);
        for (int channel = 1; channel < self->channels; channel++)
            are_equal &= values[channel] == values[0];
    }
    return are_equal;
}

/* Reads a sample of the pixels, for the unit and for the frames that are near each other. */
static retino_status survey(retino_context *context, rt_arena *arena, reading *self) {
    int32_t drawn = RT_MIN(self->frames->pixels, SURVEYED_PIXELS);
    int64_t width = (int64_t)drawn * self->channels;
    double *values = RT_NEW_2D(context, arena, double, self->rows, width);
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, self->rows);
    self->near = rt_allocate(context, arena, self->rows, CHANGES, sizeof(int32_t));
    RT_CHECK(arena->status);
    double count = 0, mean = 0, squares = 0;
    self->centre = NAN;
    for (int64_t i = 0; i < (int64_t)self->rows * drawn; i++)
        read_pixel(self, rt_drawn_column(&self->pixels->graph->columns, (int32_t)(i % drawn)),
                   (int)(i / drawn), values + i * self->channels);
    for (int64_t i = 0; i < self->rows * width; i++) {
        if (isnan(values[i]))
            continue;
        double step = values[i] - mean;
        mean += step / ++count;
        squares += step * (values[i] - mean);
    }
    self->centre = mean;
    self->scale = squares > 0 ? GREY_DEVIATION / sqrt(squares / count) : 1;
    for (int row = 0; self->view == RT_LEVELLED_FRAMES && row < self->rows; row++) {
        for (int other = 0; other < self->rows; other++) {
            order[other] = (rt_ranked){0, other};
            for (int64_t i = 0; i < width; i++) {
                double step = fabs(values[row * width + i] - values[other * width + i]);
                order[other].cost += step > 0 ? step : 0;
            }
        }
        rt_rank(order, self->rows);
        for (int i = 0; i < CHANGES; i++)
            self->near[row][i] = order[RT_MIN(near_ranks[i], self->rows - 1)].index;
    }
    return RETINO_OK;
}

/* Gives a channel, whose values lie `step` apart, a mean of 0 and the usual deviation. */
static void level(float *values, int64_t rows, int64_t step) {
    double mean = 0, squares = 0;
    for (int64_t row = 0; row < rows; row++)
        mean += values[row * step] / (double)rows;
    for (int64_t row = 0; row < rows; row++)
        squares += (values[row * step] - mean) * (values[row * step] - mean);
    double gain = GREY_DEVIATION / sqrt(squares / (double)rows + 1);
    for (int64_t row = 0; row < rows; row++)
        values[row * step] = (float)((values[row * step] - mean) * gain);
}

/* The colours of a pixel say much the same. Their cosine transform, which is brightness and
 * differences of colour, gives values that each say something new. */
static void part_colours(const reading *self, float *values) {
    int channels = self->channels;
    float parted[RETINO_MAX_CHANNELS] = {0};
    for (int i = 0; i < channels; i++)
        for (int j = 0; j < channels; j++)
            parted[i] += self->cosines[i][j] * values[j];
    memcpy(values, parted, sizeof(float) * (size_t)channels);
}

static void read_batch(void *argument, int64_t batch, int worker) {
    (void)worker;
    const reading *self = argument;
    const rt_frames *frames = self->frames;
    int64_t channels = self->channels, plain = self->rows * channels;
    int64_t end = RT_MIN((batch + 1) * BATCH, frames->pixels);
    double own[RETINO_MAX_CHANNELS];
    for (int64_t pixel = batch * BATCH; pixel < end; pixel++) {
        float *values = frames->values + pixel * frames->length;
        for (int row = 0; row < self->rows; row++) {
            read_pixel(self, (int32_t)pixel, row, own);
            for (int channel = 0; channel < channels; channel++)
                values[row * channels + channel] = (float)fmin(
                    fmax((own[channel] - self->centre) * self->scale, -MOST_LEVELS), MOST_LEVELS);
        }
        for (int channel = 0; self->view == RT_LEVELLED_FRAMES && channel < channels; channel++)
            level(values + channel, self->rows, channels);
        for (int row = 0; channels > 1 && row < self->rows; row++)
            part_colours(self, values + row * channels);
        for (int64_t i = plain; i < frames->count; i++) {
            int32_t other = self->near[i % plain / channels][i / plain - 1];
            values[i] = values[i % plain] - values[other * channels + i % channels];
        }
    }
}

retino_status rt_read_frames(retino_context *context, rt_arena *arena, const rt_pixels *pixels,
                             rt_frame_view view, int most_values, rt_frames *frames) {
    retino_status status;
    rt_arena scratch = {0};
    reading self = {pixels, frames, view, .channels = pixels->channels,
                    .sample = rt_row_sample_rows(context, &scratch, &pixels->moments->sample)};
    RT_TRY(scratch.status);
    int channels = self.channels = are_channels_equal(&self) ? 1 : pixels->channels;
    int per_row = channels * (view == RT_LEVELLED_FRAMES ? 1 + CHANGES : 1);
    self.rows = (int)RT_MIN(pixels->moments->sample.count, RT_MAX(most_values / per_row, 2));
    *frames = (rt_frames){.pixels = pixels->graph->columns.count, .count = self.rows * per_row};
    frames->length = (int)rt_ceil_div(frames->count, RT_FRAME_BLOCK) * RT_FRAME_BLOCK;
    frames->values = RT_NEW_2D(context, arena, float, frames->pixels, frames->length);
    frames->ones = RT_NEW(context, arena, float, frames->length);
    RT_TRY(arena->status);
    RT_TRY(rt_choose_kernels(context, &frames->kernels));
    RT_TRY(survey(context, &scratch, &self));
    for (int i = 0; i < frames->length; i++)
        frames->ones[i] = 1;
    for (int i = 0; i < channels; i++)
        for (int j = 0; j < channels; j++)
            self.cosines[i][j] =
                (float)(sqrt((i ? 2.0 : 1) / channels) * cos(M_PI * i * (j + 0.5) / channels));
    status = rt_parallel(context, rt_ceil_div(frames->pixels, BATCH), read_batch, &self);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
