/* The names and labels of AnnData's .h5ad files. A data frame there is a group with a member per
 * column, or in old files a list of records whose first field is the index. */
#include "core/types.h"
#include "io/hdf5/hdf5_dataset.h"

#include <stdio.h>
#include <string.h>

#define MOST_LABELS 16

typedef struct annotator {
    retino_context *context;
    const rt_hdf5_file *file;
    retino_source *source;
    char index[256];
    retino_status status;
    int count;
    const char *names[MOST_LABELS], **columns[MOST_LABELS];
} annotator;

static const char **read_texts(annotator *self, const char *frame, const char *column,
                               const char *part, int64_t *count) {
    char path[1024];
    snprintf(path, sizeof path, "%s%s%s%s", frame, *column ? "/" : "", column, part);
    return rt_hdf5_texts(self->context, &self->source->arena, self->file, path, count);
}

static const char **read_index(annotator *self, const char *frame, int64_t count) {
    hid_t object = H5Oopen(self->file->id, frame, H5P_DEFAULT);
    rt_hdf5_text_attribute(object, "_index", self->index, sizeof self->index);
    H5Oclose(object);
    const char **texts = read_texts(self, frame, self->index, "", &count);
    return texts ? texts : read_texts(self, frame, self->index, "/values", &count);
}

/* NULL unless the column holds categories that are texts. */
static const char **read_categories(annotator *self, const char *column) {
    int64_t count = -1, rows = self->source->rows;
    const char **categories = read_texts(self, "obs", column, "/categories", &count),
               **texts = NULL;
    char path[1024];
    snprintf(path, sizeof path, "obs/%s/codes", column);
    retino_source *codes = NULL;
    rt_block block;
    if (!categories)
        return NULL;
    retino_status status = rt_hdf5_rows(self->context, self->file, path, &codes);
    if (status == RETINO_OK && codes->columns == 1 && codes->rows == rows &&
        (status = rt_source_next(self->context, codes, rows, &block)) == RETINO_OK)
        texts = RT_NEW(self->context, &self->source->arena, const char *, rows);
    /* Other failures mean only that the column is of another form. */
    if (status == RETINO_NO_MEMORY || status == RETINO_CANCELLED)
        self->status = status;
    for (int64_t row = 0; texts && row < rows; row++) {
        double code;
        rt_to_doubles(codes->type, (const char *)block.data + row * retino_type_size(codes->type),
                      1, &code);
        texts[row] = code >= 0 && code < (double)count ? categories[(int64_t)code] : "";
    }
    retino_source_free(codes);
    return texts;
}

static herr_t add_column(hid_t frame, const char *name, const H5L_info_t *link, void *user) {
    (void)frame;
    annotator *self = user;
    if (link->type != H5L_TYPE_HARD || self->count == MOST_LABELS)
        return 0;
    self->columns[self->count] = read_categories(self, name);
    if (self->columns[self->count])
        self->names[self->count++] = rt_copy_text(self->context, &self->source->arena, name);
    return self->status != RETINO_OK || self->source->arena.status != RETINO_OK;
}

static retino_status add_labels(annotator *self) {
    retino_source *source = self->source;
    self->columns[0] = read_index(self, "obs", source->rows);
    self->names[0] = "name";
    self->count = self->columns[0] != NULL;
    H5Literate_by_name(self->file->id, "obs", H5_INDEX_NAME, H5_ITER_INC, NULL, add_column, self,
                       H5P_DEFAULT);
    RT_CHECK(self->status);
    const char **labels =
        RT_NEW_2D(self->context, &source->arena, const char *, source->rows, self->count);
    source->label_names =
        (const char *const *)rt_copy_texts(self->context, &source->arena, self->names, self->count);
    RT_CHECK(source->arena.status);
    for (int64_t i = 0; i < source->rows * self->count; i++)
        labels[i] = self->columns[i % self->count][i / self->count];
    source->label_count = self->count;
    source->labels = labels;
    return RETINO_OK;
}

retino_status rt_h5ad_annotate(retino_context *context, const rt_hdf5_file *file, const char *path,
                               retino_source *source) {
    annotator self = {context, file, source};
    const char *genes = NULL;
    if (strcmp(path, "X") == 0 || strncmp(path, "layers/", 7) == 0)
        genes = "var";
    else if (strcmp(path, "raw/X") == 0 || strcmp(path, "raw.X") == 0)
        genes = path[3] == '/' ? "raw/var" : "raw.var";
    if (genes)
        source->column_names = read_index(&self, genes, source->columns);
    return genes || strncmp(path, "obs", 3) == 0 ? add_labels(&self) : source->arena.status;
}
