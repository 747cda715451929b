/* Sound files, through libsndfile. */
#ifndef RT_IO_SOUND_SOUND_H
#define RT_IO_SOUND_SOUND_H

#include "io/stream/input_file.h"

/* One row per sample, and one column per channel. */
retino_status rt_open_sound(retino_context *context, const rt_input_file *file,
                            retino_source **source);

/* As rt_open_sound(). 16-bit samples stay integers, and others run from -1 to 1. */
retino_status rt_sound_samples(retino_context *context, const char *path, int *rate,
                               retino_source **source);

#endif
