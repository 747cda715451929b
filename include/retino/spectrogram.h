/* Sound as a table of small spectrograms. Builds without libsndfile return RETINO_UNSUPPORTED. */
#ifndef RETINO_SPECTROGRAM_H
#define RETINO_SPECTROGRAM_H

#include "options.h"
#include "source.h"

typedef struct retino_spectrogram_options {
    size_t size;
    int64_t log;
    int64_t bins, frames;
    /* In samples at `rate`. A recording at another rate gets the same lengths in seconds. */
    int64_t window, hop, samples;
    int64_t rate;
    const char *rows, *columns; /* each recording's samples and channels, as in the read options */
} retino_spectrogram_options;

/* Fills the options of retino_source_from_sound() with their defaults. */
RETINO_API void retino_spectrogram_options_init(retino_spectrogram_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_spectrogram_option_set(void);

/* Reads the sound files at `paths` as spectrograms. Each row is an example of bins x frames.
 * `options` may be NULL. */
RETINO_API retino_status retino_source_from_sound(retino_context *context, const char *const *paths,
                                                  int64_t count,
                                                  const retino_spectrogram_options *options,
                                                  retino_source **source);

#endif
