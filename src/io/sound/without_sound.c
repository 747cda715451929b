/* What a build with RETINO_WITH_SOUND off answers. */
#include "io/sound/sound.h"
#include "io/sound/spectrogram.h"

retino_status rt_open_sound(retino_context *context, const rt_input_file *file,
                            retino_source **source) {
    (void)source;
    return rt_left_out(context, file->path, "sound", "SOUND");
}

retino_status rt_open_spectrograms(retino_context *context, const char *const *paths, int64_t count,
                                   const retino_spectrogram_options *options,
                                   retino_source **source) {
    (void)count, (void)options, (void)source;
    return rt_left_out(context, paths[0], "sound", "SOUND");
}
