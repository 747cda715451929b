#include "io/pictures/class_folders.h"

#include "core/names.h"
#include "io/text/csv_writer.h"
#include "platform/files.h"
#include "platform/text.h"

#include <errno.h>
#include <string.h>

#define INDEX "index.csv"
#define UNLABELLED "%unlabelled" /* which no class is spelt as */

/* Writes %XX, as in a URL, for what cannot stand in a file's name on some system, or would hide the
 * folder. Returns the end, or NULL if the name is too long. */
static char *name_folder(const char *text, char *name) {
    char *next = name;
    if (!*text)
        return rt_put_text(name, UNLABELLED);
    for (const char *at = text; *at; at++) {
        bool is_special = (unsigned char)*at < ' ' || strchr("/\\%:*?\"<>|", *at) ||
                          (at == text && (*at == '.' || strcmp(text, INDEX) == 0));
        if (next + 3 > name + RT_LONGEST_FILE_NAME)
            return NULL;
        next += snprintf(next, 4, is_special ? "%%%02X" : "%c", (unsigned char)*at);
    }
    return next;
}

rt_picture_name rt_name_picture(const rt_class_folders *folders, int64_t row, int64_t number) {
    rt_picture_name name;
    char *end =
        folders->label < 0
            ? NULL
            : name_folder(retino_source_label(folders->source, row, folders->label), name.text);
    snprintf(end ? end : name.text, sizeof name.text - RT_LONGEST_FILE_NAME, "%s%06" PRId64 ".png",
             end ? "/" : "", number);
    return name;
}

retino_status rt_class_folders_open(retino_context *context, const retino_source *source,
                                    const char *classes, const char *root,
                                    rt_class_folders *folders) {
    int64_t label;
    *folders = (rt_class_folders){source, root, -1};
    if (!classes)
        return RETINO_OK;
    RT_CHECK(rt_find_label(context, source, "classes", classes, &label));
    folders->label = label;
    char path[RT_PATH_SIZE];
    snprintf(path, sizeof path, "%.4000s/" INDEX, root);
    retino_status status = rt_output_open(context, path, RT_CSV_FILE, &folders->index);
    folders->index.name = INDEX;
    RT_CHECK(status);
    rt_output_print(&folders->index, "file,row");
    for (label = 0; label < source->label_count; label++) {
        rt_output_print(&folders->index, ",");
        rt_csv_text(&folders->index, source->label_names[label]);
    }
    rt_output_print(&folders->index, "\n");
    return RETINO_OK;
}

/* Windows and macOS take A and a for one name, and two classes would share a folder. */
static bool is_spelt_otherwise(const char *path) {
    char spelt[RT_PATH_SIZE];
    return rt_paths_ignore_case && rt_resolve_path(path, spelt) &&
           strcmp(rt_file_name(spelt), rt_file_name(path)) != 0;
}

retino_status rt_class_folders_add(retino_context *context, rt_class_folders *folders,
                                   int64_t first_number) {
    const retino_source *source = folders->source;
    for (int64_t row = 0; folders->label >= 0 && row < source->block.rows; row++) {
        const char *text = retino_source_label(source, row, folders->label);
        char name[RT_LONGEST_FILE_NAME + 1], path[RT_PATH_SIZE];
        if (!name_folder(text, name))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, row %" PRId64 ": the class '%.40s…' is too long to name a folder",
                           source->name, first_number + row, text);
        snprintf(path, sizeof path, "%.3800s/%s", folders->root, name);
        if (!rt_make_folder(path) && errno != EEXIST)
            return rt_cannot_write(context, name, errno);
        if (is_spelt_otherwise(path))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, row %" PRId64
                           ": on this system the class '%.40s' would share its folder with one "
                           "that differs only in letter case; rename one",
                           source->name, first_number + row, text);
        folders->unlabelled += !*text;
        /* A path that starts like a formula would get an apostrophe, and lead nowhere. */
        snprintf(path, sizeof path, "%s%s", strchr("=+-@'", *name) ? "./" : "",
                 rt_name_picture(folders, row, first_number + row).text);
        rt_csv_text(&folders->index, path);
        rt_output_print(&folders->index, ",%" PRId64, first_number + row);
        for (int64_t label = 0; label < source->label_count; label++) {
            rt_output_print(&folders->index, ",");
            rt_csv_text(&folders->index, retino_source_label(source, row, label));
        }
        rt_output_print(&folders->index, "\n");
    }
    return RETINO_OK;
}

retino_status rt_class_folders_close(retino_context *context, rt_class_folders *folders,
                                     retino_status status) {
    if (status == RETINO_OK && folders->unlabelled > 0)
        rt_note(context, RETINO_WARNING,
                "%" PRId64
                " of the rows have no class; move their folder, %s, away before training",
                folders->unlabelled, UNLABELLED);
    return folders->label < 0 ? status : rt_output_close(context, &folders->index, status);
}
