#include "io/stream/file_kind.h"

#include "platform/files.h"
#include "platform/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define HEAD_BYTES 4096
#define Y4M_MARK "YUV4MPEG2 W"

/* A file is of the first kind that it begins as, and of whose marks its head holds one. */
static const struct {
    const char *description, *start, *marks[2];
} kinds[] = {
    [RT_MODEL_FILE] = {"a model", "PK\3\4", {"model.json"}},
    [RT_NPY_FILE] = {"a NumPy array", "\x93NUMPY", {""}},
    [RT_PNG_FILE] = {"a PNG picture", "\x89PNG", {""}},
    [RT_PDF_FILE] = {"a PDF document", "%PDF-", {""}},
    [RT_HTML_FILE] = {"an HTML page", "<", {"<html"}},
    [RT_SVG_FILE] = {"an SVG picture", "<", {"<svg"}},
    [RT_HDF5_FILE] = {"an HDF5 file", "\x89HDF", {""}},
    [RT_CHANNEL_MAP_FILE] = {"a chanMap.mat", "MATLAB ", {"chanMap"}},
    [RT_PROBE_FILE] = {"a probe of probeinterface", "{", {"\"probes\"", "\"probeinterface\""}},
    [RT_KILOSORT_FILE] = {"a probe of Kilosort", "{", {"\"chanMap\"", "\"n_chan\""}},
    [RT_POSITIONS_FILE] = {"a layout's positions", "column,name,status,confidence,", {""}},
    [RT_EDGES_FILE] = {"a list of edges", "source,target,distance", {""}},
    [RT_CHANNELS_FILE] = {"a check's channels.tsv", "name\t", {"\tretino: "}},
    [RT_STUDY_FILE] = {"a table of checks", "recording,verdict,", {""}},
    [RT_CSV_FILE] = {"a text table"},
    [RT_VIDEO_FILE] = {"a video"},
    [RT_OTHER_FILE] = {"another kind of data"},
};

bool rt_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool rt_is_binary(const void *bytes, size_t size) {
    const unsigned char *first = bytes;
    if (size >= 2 && (memcmp(first, "\xff\xfe", 2) == 0 || memcmp(first, "\xfe\xff", 2) == 0))
        return false;
    for (size_t at = 0; at < size; at++)
        if (first[at] < '\t' || (first[at] > '\r' && first[at] < '\x1a'))
            return true;
    return false;
}

bool rt_begins_as_video(const void *bytes, size_t size) {
    static const struct {
        size_t offset;
        const char *bytes;
    } marks[] = {{4, "ftyp"},           {4, "moov"},
                 {4, "mdat"},           {4, "wide"},
                 {8, "AVI LIST"},       {0, "\x1a\x45\xdf\xa3"},
                 {0, "FLV\1"},          {0, "\x30\x26\xb2\x75"},
                 {0, "GIF8"},           {0, "DKIF"},
                 {0, "nut/multimedia"}, {28, "\x80theora"}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        size_t length = strlen(marks[i].bytes);
        if (marks[i].offset + length <= size &&
            memcmp((const char *)bytes + marks[i].offset, marks[i].bytes, length) == 0)
            return rt_is_binary(bytes, size);
    }
    return size > sizeof Y4M_MARK && memcmp(bytes, Y4M_MARK, strlen(Y4M_MARK)) == 0;
}

rt_file_kind rt_kind_of_file(const char *path) {
    char head[HEAD_BYTES + 1] = "";
    FILE *file = rt_open_path(path, RT_TO_READ);
    if (!file)
        return errno == ENOENT ? RT_ANY_FILE : RT_OTHER_FILE;
    size_t size = fread(head, 1, HEAD_BYTES, file);
    bool is_empty = size == 0 && feof(file);
    fclose(file);
    if (is_empty)
        return RT_ANY_FILE;

    for (rt_file_kind kind = 0; kind < RT_CSV_FILE; kind++) {
        const char *start = kinds[kind].start, *const *marks = kinds[kind].marks;
        for (int i = 0; i < 2 && marks[i] && strncmp(head, start, strlen(start)) == 0; i++)
            if (rt_find_bytes(head, size, marks[i], strlen(marks[i])))
                return kind;
    }
    if (rt_begins_as_video(head, size))
        return RT_VIDEO_FILE;
    return rt_is_binary(head, size) || strchr("{<", *head) ? RT_OTHER_FILE : RT_CSV_FILE;
}

rt_file_kind rt_kind_of_figure(const char *path) {
    if (rt_has_extension(path, ".html") || rt_has_extension(path, ".htm"))
        return RT_HTML_FILE;
    return rt_has_extension(path, ".png")   ? RT_PNG_FILE
           : rt_has_extension(path, ".svg") ? RT_SVG_FILE
           : rt_has_extension(path, ".pdf") ? RT_PDF_FILE
                                            : RT_OTHER_FILE;
}

const char *rt_describe_file_kind(rt_file_kind kind) {
    return kinds[kind].description;
}
