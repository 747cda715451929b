/* The kinds of file that retino writes, and how an existing file is known for one of them. */
#ifndef RT_IO_STREAM_FILE_KIND_H
#define RT_IO_STREAM_FILE_KIND_H

#include <stdbool.h>
#include <stddef.h>

typedef enum rt_file_kind {
    RT_MODEL_FILE,
    RT_NPY_FILE,
    RT_PNG_FILE,
    RT_PDF_FILE,
    RT_HTML_FILE,
    RT_SVG_FILE,
    RT_HDF5_FILE,
    RT_CHANNEL_MAP_FILE,
    RT_PROBE_FILE,
    RT_KILOSORT_FILE,
    RT_POSITIONS_FILE,
    RT_EDGES_FILE,
    RT_CHANNELS_FILE,
    RT_STUDY_FILE,
    RT_CSV_FILE,
    RT_VIDEO_FILE,
    RT_OTHER_FILE,
    RT_ANY_FILE /* absent or empty */
} rt_file_kind;

rt_file_kind rt_kind_of_file(const char *path);

/* A report or a figure, by the extension of its name. RT_OTHER_FILE for any other. */
rt_file_kind rt_kind_of_figure(const char *path);

/* As "a model". */
const char *rt_describe_file_kind(rt_file_kind kind);

bool rt_has_extension(const char *path, const char *extension);

/* Whether a file that begins so is one of the usual containers of video. */
bool rt_begins_as_video(const void *bytes, size_t size);

/* Whether the bytes have control characters that no text has, and no UTF-16 byte order mark. */
bool rt_is_binary(const void *bytes, size_t size);

#endif
