/* Stands in for the formats that a build leaves out. */
#include "io/containers.h"
#include "io/pictures.h"
#include "io/spectrogram.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

#define LEFT_OUT(path, format, option)                                                             \
    RT_FAIL(context, RETINO_UNSUPPORTED,                                                           \
            "%s: this build of retino leaves out " format "; use the Debian package, or build "    \
            "with -DRETINO_WITH_" option "=ON",                                                    \
            path)

#ifndef RT_WITH_HDF5
retino_status rt_open_hdf5(retino_context *context, const rt_input_file *input,
                           retino_source **source) {
    return LEFT_OUT(input->path, "HDF5, .h5ad and MATLAB 7.3", "HDF5");
}
#endif

#ifndef RT_WITH_MATLAB
retino_status rt_open_matlab(retino_context *context, const rt_input_file *file,
                             retino_source **source) {
    return LEFT_OUT(file->path, "MATLAB files", "MATLAB");
}
#endif

#ifndef RT_WITH_SOUND
retino_status rt_open_sound(retino_context *context, const rt_input_file *file,
                            retino_source **source) {
    return LEFT_OUT(file->path, "sound", "SOUND");
}

retino_status rt_open_spectrograms(retino_context *context, const char *const *paths, int64_t count,
                                   const retino_spectrogram_options *options,
                                   retino_source **source) {
    return LEFT_OUT(paths[0], "sound", "SOUND");
}
#endif

#ifndef RT_WITH_TIFF
retino_status rt_list_tiff_pages(retino_context *context, const char *path, rt_buffer *frames,
                                 int64_t *count) {
    return LEFT_OUT(path, "TIFF", "TIFF");
}

retino_status rt_read_tiff(retino_context *context, const rt_frame *frame, rt_frame_form *form,
                           void *pixels) {
    return LEFT_OUT(frame->path, "TIFF", "TIFF");
}
#endif

/* NOLINTEND(misc-unused-parameters) */
