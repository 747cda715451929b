#include "io/detect.h"

#include "core/shape.h"
#include "core/types.h"
#include "io/arrays/fcs.h"
#include "io/arrays/idx.h"
#include "io/arrays/matlab.h"
#include "io/arrays/npy.h"
#include "io/arrays/npz.h"
#include "io/foreign.h"
#include "io/hdf5/hdf5_file.h"
#include "io/recordings/edf.h"
#include "io/recordings/open_ephys.h"
#include "io/recordings/spikeglx.h"
#include "io/sound/sound.h"
#include "io/stream/output.h"
#include "io/tables/matrix_market.h"
#include "io/tables/text_table.h"
#include "io/text/text_window.h"
#include "io/video/video.h"
#include "io/xlsx/xlsx.h"

#include <string.h>

static retino_status open_zip(retino_context *context, const rt_input_file *file,
                              retino_source **source) {
    retino_status status;
    rt_archive *archive;
    RT_CHECK(rt_archive_open(context, file->path, &archive));
    const char *first = zip_get_name(archive->zip, 0, 0);
    if (rt_archive_has(archive, "xl/workbook.xml"))
        status = rt_open_xlsx(context, archive, file->options, source);
    else if (first && (rt_has_extension(first, ".npy") || strcmp(first, "model.json") == 0))
        status = rt_open_npz(context, archive, file->options->key, source);
    else
        status = RT_FAIL(context, RETINO_UNSUPPORTED,
                         "%s is a zip file, but neither .xlsx nor .npz; unpack it, or save it as "
                         ".xlsx or CSV",
                         file->path);
    rt_archive_release(archive);
    return status;
}

typedef retino_status container_reader(retino_context *, const rt_input_file *, retino_source **);

/* HDF5's mark may follow a user's block of 512 bytes times a power of two, as in MATLAB's files. */
static bool is_hdf5(const rt_stream *stream) {
    static const char mark[] = "\x89HDF\r\n\x1a\n";
    char bytes[sizeof mark - 1];
    for (int64_t at = 512; at < stream->size; at *= 2)
        if (rt_read_at(stream->descriptor, bytes, sizeof bytes, at) &&
            memcmp(bytes, mark, sizeof bytes) == 0)
            return true;
    return rt_stream_begins(stream, mark) || rt_stream_begins(stream, "MATLAB 7.");
}

static bool is_sound(const rt_stream *stream) {
    static const char *const marks[] = {"RIFF", "RIFX", "RF64", "riff", "FORM",
                                        "caff", ".snd", "dns.", "fLaC", "OggS"};
    for (int i = 0; i < RT_COUNT_OF(marks); i++)
        if (rt_stream_begins(stream, marks[i]))
            return rt_is_binary(stream->peek, stream->peek_size);
    return false;
}

/* Bare streams and broadcast formats have no mark worth the name. */
static bool is_video(const rt_stream *stream, const char *path) {
    static const char *const extensions[] = {
        ".mpg",  ".mpeg", ".vob", ".ts",  ".mts", ".m2ts", ".m2v", ".m4v",  ".h264", ".264",
        ".h265", ".hevc", ".obu", ".mxf", ".dv",  ".rm",   ".ser", ".cine", ".ogv"};
    for (int i = 0; i < RT_COUNT_OF(extensions); i++)
        if (rt_has_extension(path, extensions[i]) && rt_is_binary(stream->peek, stream->peek_size))
            return true;
    return rt_begins_as_video(stream->peek, stream->peek_size);
}

static container_reader *find_container(const rt_stream *stream, const char *path) {
    if (is_video(stream, path))
        return rt_open_video;
    if (rt_stream_begins(stream, "PK\3\4"))
        return open_zip;
    if (rt_is_edf(stream))
        return rt_open_edf;
    if (is_sound(stream))
        return rt_open_sound;
    if (!rt_is_npy(stream) && is_hdf5(stream))
        return rt_open_hdf5;
    /* MATLAB's version 4 has no mark. */
    bool is_matlab = rt_stream_begins(stream, "MATLAB 5.") ||
                     (rt_has_extension(path, ".mat") && memchr(stream->peek, 0, stream->peek_size));
    return is_matlab ? rt_open_matlab : NULL;
}

static retino_status open_raw(retino_context *context, const char *path,
                              const retino_read_options *options, retino_source **source) {
    rt_array_form form = {.type = (retino_type)options->raw,
                          .shape = rt_shape_2d(-1, options->raw_channels),
                          .swapped = options->raw_big_endian != RT_BIG_ENDIAN};
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, rt_has_extension(path, ".gz"), &stream));
    retino_status status = rt_stream_seek(context, stream, options->raw_offset);
    if (status == RETINO_OK)
        return rt_open_array(context, stream, &form, source);
    rt_stream_close(stream);
    return status;
}

static retino_status open_container(retino_context *context, container_reader *open,
                                    const rt_input_file *file, const char *name,
                                    retino_source **source) {
    if (file->size < 0 || strcmp(file->path, "-") == 0)
        return RT_FAIL(context, RETINO_UNSUPPORTED,
                       "%s has a format that cannot be read through gzip or a pipe; save it as a "
                       "plain file",
                       name);
    return open(context, file, source);
}

bool rt_is_table_folder(const char *path) {
    return rt_is_foreign_folder(path) || rt_is_10x_folder(path) || rt_is_open_ephys(path);
}

retino_status rt_open_file(retino_context *context, const char *path,
                           const retino_read_options *options, retino_source **source) {
    /* Bare samples could begin like anything. */
    if (options->raw)
        return open_raw(context, path, options, source);
    if (rt_is_spikeglx(path))
        return rt_open_spikeglx(context, path, source);
    if (rt_is_open_ephys(path))
        return rt_open_open_ephys(context, path, options->key, source);
    if (rt_is_foreign_folder(path))
        return rt_refuse_foreign(context, path, NULL);
    if (rt_is_10x_folder(path))
        return rt_open_10x_folder(context, path, source);
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, true, &stream));
    container_reader *open = find_container(stream, path);
    if (!open && options->key)
        rt_note(context, RETINO_NOTE, "%s holds one table, so --key is not needed", stream->name);
    if (rt_is_npy(stream))
        return rt_open_npy(context, stream, source);
    if (rt_is_fcs(stream))
        return rt_open_fcs(context, stream, source);
    if (rt_is_matrix_market(stream))
        return rt_open_matrix_market(context, stream, false, source);
    if (!open && rt_is_idx(stream) && !rt_has_foreign_name(path))
        return rt_open_idx(context, stream, source);
    /* Some pictures begin as sound does. Other formats are built on a container, from
     * which --key can still take an array. */
    retino_status status =
        !open || open == rt_open_sound || (!options->key && rt_has_foreign_name(path))
            ? rt_refuse_foreign(context, path, stream)
            : RETINO_OK;
    if (status == RETINO_OK && !open)
        return rt_open_text_table(context, stream, options, source);
    rt_input_file file = {path, stream->size, options};
    if (status == RETINO_OK)
        status = open_container(context, open, &file, stream->name, source);
    rt_stream_close(stream);
    return status;
}
