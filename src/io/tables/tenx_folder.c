/* Cell Ranger's matrix.mtx, features.tsv (genes.tsv before its version 3) and barcodes.tsv. Each
 * may be gzipped, and archives put the sample's name before all three. */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "io/stream/find_paths.h"
#include "io/tables/matrix_market.h"
#include "io/text/dialect.h"

typedef struct matrices {
    int count;
    char *stem;
} matrices;

static bool add_matrix(void *user, const char *path, const char *name) {
    matrices *self = user;
    int ending = (int)strlen(strstr(name, "matrix.mtx"));
    snprintf(self->stem, RT_PATH_SIZE, "%.*s", (int)strlen(path) - ending, path);
    self->count++;
    return true;
}

/* How many matrices the folder has. `stem` gets the path of one, up to "matrix.mtx". */
static int find_matrices(const char *path, char stem[RT_PATH_SIZE]) {
    matrices found = {0, stem};
    rt_visit_matches(path, "*matrix.mtx*", add_matrix, &found);
    return found.count;
}

bool rt_is_10x_folder(const char *path) {
    char stem[RT_PATH_SIZE];
    return find_matrices(path, stem) > 0;
}

static bool find_part(const char *stem, const char *name, char path[RT_PATH_SIZE]) {
    snprintf(path, RT_PATH_SIZE, "%.4000s%s.gz", stem, name);
    if (rt_exists(path))
        return true;
    path[strlen(path) - 3] = 0;
    return rt_exists(path);
}

/* Of each line, the cell `wanted`, or its last one before that. */
static retino_status read_list(retino_context *context, const char *path, int wanted, int64_t count,
                               retino_source *owner, const char *const **out) {
    retino_status status;
    rt_text_window window;
    rt_stream *stream;
    const char **texts = RT_NEW(context, &owner->arena, const char *, count);
    RT_CHECK(owner->arena.status);
    RT_CHECK(rt_stream_open(context, path, true, &stream));
    RT_TRY(rt_text_open(context, stream, NULL, &window));
    *out = texts;
    for (int64_t done = 0; done <= count; done++) {
        rt_record record;
        RT_TRY(rt_read_record(context, &window, (rt_dialect){'\t', '.', '\n'}, &record));
        if (!record.begin != (done == count))
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s has %s lines than the %" PRId64 " that %s needs", path,
                           record.begin ? "more" : "fewer", count, owner->name));
        rt_cell cell = {0};
        for (int at = 0; at <= wanted && rt_next_cell(&record, '\t', &cell);)
            at++;
        if (done == count)
            break;
        char *text = RT_NEW(context, &owner->arena, char, cell.end - cell.begin + 1);
        RT_TRY(owner->arena.status);
        RT_TRY(rt_text_check(context, &window, cell.begin, cell.end, record.line));
        rt_cell_text(cell, text);
        texts[done] = text;
    }
cleanup:
    rt_text_close(&window);
    return status;
}

retino_status rt_open_10x_folder(retino_context *context, const char *path, retino_source **out) {
    static const char *const label_names[] = {"name"};
    char stem[RT_PATH_SIZE], matrix[RT_PATH_SIZE], genes[RT_PATH_SIZE], cells[RT_PATH_SIZE];
    if (find_matrices(path, stem) > 1)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the folder %s holds several matrices; give each a folder of its own", path);
    if (!find_part(stem, "matrix.mtx", matrix) || !find_part(stem, "barcodes.tsv", cells) ||
        (!find_part(stem, "features.tsv", genes) && !find_part(stem, "genes.tsv", genes)))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the folder %s needs matrix.mtx, barcodes.tsv and features.tsv or "
                       "genes.tsv; a matrix without them is read by its own name",
                       path);
    retino_status status;
    retino_source *source = NULL;
    rt_stream *stream;
    RT_TRY(rt_stream_open(context, matrix, true, &stream));
    RT_TRY(rt_open_matrix_market(context, stream, true, &source));
    RT_TRY(read_list(context, genes, 1, source->columns, source, &source->column_names));
    RT_TRY(read_list(context, cells, 0, source->rows, source, &source->labels));
    source->label_count = 1;
    source->label_names = label_names;
cleanup:
    return rt_source_deliver(status, source, out);
}
