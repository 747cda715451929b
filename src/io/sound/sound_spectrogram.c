/* Cuts recordings, one after another, into examples of bins x frames that do not overlap. */
#include "core/shape.h"
#include "core/types.h"
#include "io/adapters/adapters.h"
#include "io/sound/sound.h"
#include "io/sound/spectrogram.h"

#include <kiss_fftr.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define FULL_SCALE 32768.0
#define LONGEST_SPAN (INT64_C(1) << 27)

typedef struct spectrogram {
    retino_source base;
    retino_spectrogram_options options;
    char **paths;
    int64_t count, next_path, examples;
    /* The current recording, with lengths in its own samples. */
    retino_source *sound;
    rt_arena scratch;
    int64_t window, usable, frame;
    double hop;
    kiss_fftr_cfg plan;
    float *taper, *tapered, *samples; /* `samples` has the last that were read */
    kiss_fft_cpx *spectrum;
    double *channels;
} spectrogram;

static void close_recording(retino_source *source) {
    spectrogram *self = (spectrogram *)source;
    retino_source_free(self->sound);
    rt_arena_free(&self->scratch);
    self->sound = NULL;
    self->scratch = (rt_arena){0};
}

static int64_t frame_start(const spectrogram *self, int64_t frame) {
    return (int64_t)((double)frame * self->hop);
}

static bool has_example(const spectrogram *self) {
    return self->sound &&
           frame_start(self, self->frame + self->options.frames - 1) + self->window <= self->usable;
}

static retino_status open_recording(retino_context *context, spectrogram *self, const char *path) {
    const retino_spectrogram_options *options = &self->options;
    int rate;
    close_recording(&self->base);
    RT_CHECK(rt_sound_samples(context, path, &rate, &self->sound));
    if (options->rows)
        RT_CHECK(rt_slice_rows(context, self->sound, options->rows, &self->sound));
    if (options->columns)
        RT_CHECK(rt_choose_columns(context, self->sound, options->columns, &self->sound));
    double stretch = rate / (double)options->rate, wanted = (double)options->samples * stretch;
    self->window = 2 * llround((double)options->window * stretch / 2);
    self->hop = (double)options->hop * stretch;
    self->usable =
        wanted > 0 && wanted < (double)self->sound->rows ? (int64_t)wanted : self->sound->rows;
    self->frame = 0;
    if (options->bins > self->window / 2 + 1 || self->window < 2 || self->window > LONGEST_SPAN)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, at %d Hz, does not have the frequencies of %" PRId64
                       " bins; see --rate and --bins",
                       path, rate, options->bins);
    if (!has_example(self)) {
        rt_note(context, RETINO_WARNING, "%s gives no example: it has %.3g s, and one takes %.3g",
                path, (double)self->usable / rate,
                ((double)(options->frames - 1) * self->hop + (double)self->window) / rate);
        return RETINO_OK;
    }
    size_t plan_bytes = 0;
    kiss_fftr_alloc((int)self->window, 0, NULL, &plan_bytes);
    void *plan = rt_allocate(context, &self->scratch, 1, 1, plan_bytes);
    self->taper = RT_NEW(context, &self->scratch, float, self->window);
    self->tapered = RT_NEW(context, &self->scratch, float, self->window);
    self->samples = RT_NEW(context, &self->scratch, float, self->window);
    self->spectrum = RT_NEW(context, &self->scratch, kiss_fft_cpx, self->window / 2 + 1);
    self->channels = RT_NEW_2D(context, &self->scratch, double, self->window, self->sound->columns);
    RT_CHECK(self->scratch.status);
    self->plan = kiss_fftr_alloc((int)self->window, 0, plan, &plan_bytes);
    /* A periodic Hann window, which also averages the channels and evens out rate and scale. */
    double gain = (self->sound->type == RETINO_INT16 ? 1 : FULL_SCALE) / stretch /
                  (double)self->sound->columns;
    for (int64_t i = 0; i < self->window; i++)
        self->taper[i] = (float)(gain * pow(sin(M_PI * (double)i / (double)self->window), 2));
    return RETINO_OK;
}

/* Slides `samples` on until it ends at `end`. */
static retino_status load_until(retino_context *context, spectrogram *self, int64_t end) {
    retino_source *sound = self->sound;
    while (sound->position < end) {
        rt_block block;
        RT_CHECK(
            rt_source_next(context, sound, RT_MIN(end - sound->position, self->window), &block));
        rt_to_doubles(sound->type, block.data, block.rows * sound->columns, self->channels);
        float *fresh = self->samples + self->window - block.rows;
        memmove(self->samples, self->samples + block.rows,
                sizeof(float) * (size_t)(self->window - block.rows));
        for (int64_t i = 0; i < block.rows; i++) {
            double sum = 0;
            for (int64_t channel = 0; channel < sound->columns; channel++)
                sum += self->channels[i * sound->columns + channel];
            if (!(fabs(sum) < 1e20))
                return RT_FAIL(context, RETINO_BAD_INPUT, "%s: sample %" PRId64 " is not finite",
                               sound->name, rt_input_row(sound, sound->position - block.rows + i));
            fresh[i] = (float)sum;
        }
    }
    return RETINO_OK;
}

static retino_status cut_example(retino_context *context, spectrogram *self, float *example) {
    for (int64_t frame = 0; frame < self->options.frames; frame++) {
        RT_CHECK(load_until(context, self, frame_start(self, self->frame++) + self->window));
        for (int64_t i = 0; i < self->window; i++)
            self->tapered[i] = self->samples[i] * self->taper[i];
        kiss_fftr(self->plan, self->tapered, self->spectrum);
        for (int64_t bin = 0; bin < self->options.bins; bin++) {
            float size = hypotf(self->spectrum[bin].r, self->spectrum[bin].i);
            example[bin * self->options.frames + frame] = self->options.log ? log1pf(size) : size;
        }
    }
    self->examples++;
    return rt_poll(context);
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    spectrogram *self = (spectrogram *)source;
    int64_t rows = 0;
    most_rows = RT_MIN(most_rows, rt_block_rows(rt_source_row_bytes(source)));
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, most_rows, source->columns, sizeof(float)));
    while (rows < most_rows && (has_example(self) || self->next_path < self->count)) {
        if (has_example(self))
            RT_CHECK(cut_example(context, self,
                                 (float *)source->buffer.data + rows++ * source->columns));
        else
            RT_CHECK(open_recording(context, self, self->paths[self->next_path++]));
    }
    if (self->examples == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: too short for one example; lower --frames, --window or --hop",
                       source->name);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    (void)context;
    close_recording(source);
    ((spectrogram *)source)->next_path = 0;
    return RETINO_OK;
}

retino_status rt_open_spectrograms(retino_context *context, const char *const *paths, int64_t count,
                                   const retino_spectrogram_options *options,
                                   retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_recording};
    spectrogram *self =
        rt_source_new(context, &kind, sizeof *self, count == 1 ? paths[0] : "the recordings");
    if (!self)
        return RETINO_NO_MEMORY;
    self->options = *options;
    self->options.rows =
        options->rows ? rt_copy_text(context, &self->base.arena, options->rows) : NULL;
    self->options.columns =
        options->columns ? rt_copy_text(context, &self->base.arena, options->columns) : NULL;
    self->count = count;
    self->paths = rt_copy_texts(context, &self->base.arena, paths, count);
    retino_shape shape = rt_shape_2d(options->bins, options->frames);
    retino_status status =
        self->paths ? rt_source_describe(context, &self->base, RETINO_FLOAT32, -1, &shape)
                    : RETINO_NO_MEMORY;
    return rt_source_deliver(status, &self->base, source);
}
