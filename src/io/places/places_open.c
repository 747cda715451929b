/* Picks the reader for a file of places. */
#include "io/detect.h"
#include "io/places/caps.h"
#include "io/places/places_files.h"
#include "io/recordings/spikeglx.h"
#include "io/stream/output.h"
#include "io/xlsx/xlsx.h"

static bool is_json(const rt_stream *stream) {
    size_t at = rt_stream_begins(stream, "\xef\xbb\xbf") ? 3 : 0;
    while (at < stream->peek_size && stream->peek[at] <= ' ')
        at++;
    return at < stream->peek_size && stream->peek[at] == '{';
}

/* Leaves NULL unless the file is an Excel workbook. */
static retino_status open_workbook(retino_context *context, const char *path, rt_stream **sheet) {
    rt_archive *archive;
    *sheet = NULL;
    RT_CHECK(rt_archive_open(context, path, &archive));
    retino_status status = rt_archive_has(archive, "xl/workbook.xml")
                               ? rt_open_sheet(context, archive, NULL, sheet)
                               : RETINO_OK;
    rt_archive_release(archive);
    return status;
}

static retino_status take_from_recording(retino_context *context, const char *path,
                                         retino_places **places) {
    retino_read_options options;
    retino_read_options_init(&options, sizeof options);
    retino_source *source = NULL;
    retino_status status = rt_open_file(context, path, &options, &source);
    if (status == RETINO_OK) {
        *places = (retino_places *)source->places;
        source->free_places = NULL;
        retino_source_free(source);
    }
    if (*places || status == RETINO_NO_MEMORY || status == RETINO_CANCELLED)
        return status;
    return RT_FAIL(
        context, RETINO_BAD_INPUT,
        "%s is a binary file in which retino finds no places; give a text table in "
        "UTF-8, a probe's .json, .prb, .meta or chanMap.mat, or a cap's .sfp, .elc or .locs",
        path);
}

/* Owns the stream. */
static retino_status read_lines(retino_context *context, const char *path, rt_stream *stream,
                                retino_places **places) {
    retino_status status;
    rt_place_lines lines = {.places = *places = rt_places_new(context, stream->name, "line")};
    bool is_elc = rt_has_extension(path, ".elc") || rt_stream_begins(stream, "# ASA electrode");
    bool has_angles = rt_is_angle_table(stream);
    RT_TRY(rt_text_open(context, stream, NULL, &lines.window));
    RT_TRY(*places ? RETINO_OK : RETINO_NO_MEMORY);
    status = (is_elc       ? rt_read_elc
              : has_angles ? rt_read_angles
              : rt_has_extension(path, ".locs") || rt_has_extension(path, ".loc") ||
                      rt_has_extension(path, ".eloc")
                  ? rt_read_locs
              : rt_has_extension(path, ".sfp") ? rt_read_sfp
                                               : rt_read_places_table)(context, &lines);
cleanup:
    rt_text_close(&lines.window);
    return status;
}

retino_status retino_places_open(retino_context *context, const char *path, retino_places **out) {
    retino_status status;
    retino_places *places = *out = NULL;
    rt_stream *stream, *sheet = NULL;
    RT_CHECK(rt_stream_open(context, path, true, &stream));
    if (rt_stream_begins(stream, "PK\3\4"))
        RT_TRY(open_workbook(context, path, &sheet));
    if (sheet) {
        status = read_lines(context, path, sheet, &places);
    } else if (rt_stream_begins(stream, "MATLAB ") ||
               (rt_has_extension(path, ".mat") && memchr(stream->peek, 0, stream->peek_size))) {
        status = rt_read_channel_map(context, path, &places);
    } else if (rt_has_extension(path, ".oebin") || rt_is_binary(stream->peek, stream->peek_size)) {
        status = take_from_recording(context, path, &places);
    } else if (rt_has_extension(path, ".meta")) {
        status = rt_read_spikeglx_map(context, stream, &places);
    } else if (rt_has_extension(path, ".prb")) {
        status = rt_read_prb(context, stream, &places);
    } else if (rt_has_extension(path, ".xml")) {
        status = rt_read_microphones(context, stream, &places);
    } else if (is_json(stream)) {
        status = rt_read_probe_json(context, stream, &places);
    } else {
        status = read_lines(context, path, stream, &places);
        stream = NULL;
    }
cleanup:
    rt_stream_close(stream);
    return rt_places_deliver(status, places, out);
}
