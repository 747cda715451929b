/* Sound files as a source of spectrograms. */
#ifndef RT_IO_SOUND_SPECTROGRAM_H
#define RT_IO_SOUND_SPECTROGRAM_H

#include "core/source.h"

#include <retino/spectrogram.h>

/* `options` are complete and valid. */
retino_status rt_open_spectrograms(retino_context *context, const char *const *paths, int64_t count,
                                   const retino_spectrogram_options *options,
                                   retino_source **source);

#endif
