/* Picks the writer for a name, and tries an output before the work. */
#include <errno.h>
#include <retino/files.h>
#include <string.h>

#include "io/arrays/npy.h"
#include "io/stream/guard.h"
#include "io/stream/output_folder.h"
#include "io/text/csv_writer.h"
#include "io/video/video.h"

static bool names_a_folder(const char *path) {
    return (*path && !*rt_file_name(path)) || rt_is_folder(path);
}

static retino_status check_table_name(retino_context *context, const char *path) {
    if (rt_has_extension(path, ".npy") || rt_has_extension(path, ".csv") || rt_names_video(path) ||
        strcmp(path, "-") == 0)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_OPTION,
                   "cannot tell what to write to '%s': end it in .npy, in .csv, in .mkv or .mp4 "
                   "for a video, or in / for a folder of PNGs",
                   path);
}

retino_status retino_source_write(retino_context *context, retino_source *source,
                                  const char *path) {
    if (names_a_folder(path))
        return retino_source_write_classes(context, source, NULL, path);
    RT_CHECK(check_table_name(context, path));
    if (rt_names_video(path))
        return rt_write_video(context, source, path);
    return (rt_has_extension(path, ".npy") ? rt_write_npy : rt_write_csv)(context, source, path);
}

retino_status retino_output_check(retino_context *context, const char *path, bool may_be_folder) {
    rt_file_facts facts;
    if (names_a_folder(path)) {
        rt_output_folder folder;
        RT_CHECK(may_be_folder ? rt_output_folder_open(context, path, &folder)
                               : rt_cannot_write(context, path, EISDIR));
        rt_output_folder_close(context, &folder, RETINO_CANCELLED);
        return RETINO_OK;
    }
    if (may_be_folder)
        RT_CHECK(check_table_name(context, path));
    /* To open and close a pipe would end its reader's input. */
    if (rt_facts_of_path(path, &facts) && !facts.is_file)
        return rt_is_writable(path) ? RETINO_OK : rt_cannot_write(context, path, errno);
    rt_output output;
    retino_status status = rt_output_open(context, path, RT_ANY_FILE, &output);
    rt_output_close(context, &output, RETINO_CANCELLED);
    return status;
}

static rt_file_kind kind_for(const char *path, retino_output output) {
    switch (output) {
    case RETINO_OUTPUT_MODEL:
        return RT_MODEL_FILE;
    case RETINO_OUTPUT_TABLE:
        if (rt_names_video(path))
            return RT_VIDEO_FILE;
        if (rt_has_extension(path, ".h5ad"))
            return RT_HDF5_FILE;
        return rt_has_extension(path, ".npy") ? RT_NPY_FILE : RT_CSV_FILE;
    case RETINO_OUTPUT_POSITIONS:
        return RT_POSITIONS_FILE;
    case RETINO_OUTPUT_EDGES:
        return rt_has_extension(path, ".npy") ? RT_NPY_FILE : RT_EDGES_FILE;
    case RETINO_OUTPUT_CHANNELS:
        return RT_CHANNELS_FILE;
    case RETINO_OUTPUT_STUDY:
        return RT_STUDY_FILE;
    case RETINO_OUTPUT_PROBE:
        return RT_PROBE_FILE;
    case RETINO_OUTPUT_KILOSORT:
        return rt_has_extension(path, ".mat") ? RT_CHANNEL_MAP_FILE : RT_KILOSORT_FILE;
    default:
        return rt_kind_of_figure(path);
    }
}

retino_status retino_output_reserve(retino_context *context, const char *path,
                                    retino_output output) {
    RT_CHECK(retino_output_check(
        context, path, output == RETINO_OUTPUT_TABLE && !rt_has_extension(path, ".h5ad")));
    RT_CHECK(rt_guard_output(context, path, kind_for(path, output)));
    return rt_reserve_output(context, path);
}
