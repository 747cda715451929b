#include "io/detect.h"

#include "core/shape.h"
#include "core/types.h"
#include "io/arrays/idx.h"
#include "io/arrays/matlab.h"
#include "io/arrays/npy.h"
#include "io/arrays/npz.h"
#include "io/hdf5/hdf5_file.h"
#include "io/recordings/edf.h"
#include "io/sound/sound.h"
#include "io/stream/output.h"
#include "io/text/text_table.h"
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

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct format {
    const char *magic;
    size_t size;
    retino_status (*open)(retino_context *, const rt_input_file *, retino_source **);
    const char *refusal;
} formats[] = {
    {MAGIC("PK\3\4"), open_zip},
    {MAGIC("\x89HDF\r\n"), rt_open_hdf5},
    {MAGIC("MATLAB 5."), rt_open_matlab},
    {MAGIC("MATLAB 7."), rt_open_hdf5},
    {MAGIC("\xff"
           "BIOSEMI"),
     rt_open_edf},
    {MAGIC("0       "), rt_open_edf},
    {MAGIC("RIFF"), rt_open_sound},
    {MAGIC("RF64"), rt_open_sound},
    {MAGIC(".snd"), rt_open_sound},
    {MAGIC("fLaC"), rt_open_sound},
    {MAGIC("OggS"), rt_open_sound},
    {MAGIC("\xd0\xcf\x11\xe0"), NULL,
     "an old or encrypted Excel workbook; save it as .xlsx or CSV"},
    {MAGIC("PAR1\x15"), NULL, "a Parquet file; save it as .npy or CSV"},
    {MAGIC("\xfd"
           "7zXZ"),
     NULL, "packed by xz; unpack it, or pipe it in as -"},
    {MAGIC("\x28\xb5\x2f\xfd"), NULL, "packed by zstd; unpack it, or pipe it in as -"},
    {MAGIC("BZh91AY"), NULL, "packed by bzip2; unpack it, or pipe it in as -"},
    {MAGIC("\x89PNG"), NULL,
     "a picture; pictures are read from plain files, and not beside tables"},
};

static const struct format *find_format(const rt_stream *stream, const char *path) {
    static const struct format old_matlab = {.open = rt_open_matlab};
    for (const struct format *each = formats; each < formats + RT_COUNT_OF(formats); each++) {
        /* EDF's mark could begin a table with padded columns, so its name must agree. */
        if (memcmp(stream->peek, each->magic, each->size) == 0 &&
            (*each->magic != '0' || rt_has_extension(path, ".edf") ||
             rt_has_extension(path, ".rec")))
            return each;
    }
    /* MATLAB's version 4 has no mark. */
    return rt_has_extension(path, ".mat") && memchr(stream->peek, 0, stream->peek_size)
               ? &old_matlab
               : NULL;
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

static retino_status open_container(retino_context *context, const struct format *format,
                                    const rt_input_file *file, const char *name,
                                    retino_source **source) {
    if (format->refusal)
        return RT_FAIL(context, RETINO_UNSUPPORTED, "%s is %s", name, format->refusal);
    if (file->size < 0 || strcmp(file->path, "-") == 0)
        return RT_FAIL(context, RETINO_UNSUPPORTED,
                       "%s has a format that cannot be read through gzip or a pipe; save it as a "
                       "plain file",
                       name);
    return format->open(context, file, source);
}

retino_status rt_open_file(retino_context *context, const char *path,
                           const retino_read_options *options, retino_source **source) {
    if (options->raw)
        return open_raw(context, path, options, source);
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, true, &stream));
    const struct format *format = find_format(stream, path);
    if (!format && options->key)
        rt_note(context, RETINO_NOTE, "%s holds one table, so --key is not needed", stream->name);
    if (rt_is_npy(stream))
        return rt_open_npy(context, stream, source);
    if (!format)
        return rt_is_idx(stream) ? rt_open_idx(context, stream, source)
                                 : rt_open_text_table(context, stream, options, source);
    rt_input_file file = {path, stream->size, options};
    retino_status status = open_container(context, format, &file, stream->name, source);
    rt_stream_close(stream);
    return status;
}
