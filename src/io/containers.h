/* Readers that open their file by its path. Those that a build leaves out say so. */
#ifndef RT_IO_CONTAINERS_H
#define RT_IO_CONTAINERS_H

#include "io/archive.h"
#include "io/formats.h"

typedef struct rt_input_file {
    const char *path;
    int64_t size;
    const retino_read_options *options;
} rt_input_file;

retino_status rt_open_hdf5(retino_context *context, const rt_input_file *input,
                           retino_source **source);
retino_status rt_open_matlab(retino_context *context, const rt_input_file *file,
                             retino_source **source);
retino_status rt_open_edf(retino_context *context, const rt_input_file *file,
                          retino_source **source);

/* One row per sample, and one column per channel. */
retino_status rt_open_sound(retino_context *context, const rt_input_file *file,
                            retino_source **source);

retino_status rt_open_npz(retino_context *context, rt_archive *archive, const char *key,
                          retino_source **source);
retino_status rt_open_xlsx(retino_context *context, rt_archive *archive,
                           const retino_read_options *options, retino_source **source);

#endif
