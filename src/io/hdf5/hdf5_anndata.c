/* The names and labels of single cells. A data frame in AnnData's .h5ad is a group with a member
 * per column, or before version 0.7 a list of records whose first field is the index. */
#include "io/hdf5/hdf5_conventions.h"
#include "io/text/numbers.h"

#include <stdio.h>
#include <string.h>

#define MOST_LABELS 1024

typedef struct annotator {
    retino_context *context;
    const rt_hdf5_file *file;
    retino_source *source;
    rt_arena scratch;
    const char *frame; /* the group with the cells' labels */
    char index[256];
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

static H5T_class_t class_of(const annotator *self, const char *path) {
    hid_t dataset = H5Dopen2(self->file->id, path, H5P_DEFAULT), type = H5Dget_type(dataset);
    H5T_class_t class = H5Tget_class(type);
    H5Tclose(type);
    H5Dclose(dataset);
    return class;
}

/* Texts, or numbers as text. h5py saves booleans as an enumeration. */
static const char **read_categories(annotator *self, const char *path, int64_t *count) {
    retino_context *context = self->context;
    rt_arena *arena = &self->source->arena;
    const char **texts = read_texts(self, path, "", "", count);
    texts = texts ? texts : read_texts(self, path, "values", "", count);
    const double *numbers =
        texts ? NULL : rt_hdf5_numbers(context, &self->scratch, self->file, path, NULL, count);
    if (!numbers)
        return texts;
    bool are_flags = class_of(self, path) == H5T_ENUM;
    texts = RT_NEW(context, arena, const char *, *count);
    char *next = RT_NEW_2D(context, arena, char, *count, RT_NUMBER_ROOM + 1);
    for (int64_t i = 0; next && i < *count; i++) {
        texts[i] = !are_flags ? next : numbers[i] != 0 ? "True" : "False";
        next = rt_format_double(next, numbers[i]) + 1;
    }
    return next ? texts : NULL;
}

static void add_label(annotator *self, const char *name, const char **texts) {
    if (self->count == MOST_LABELS) {
        rt_note(self->context, RETINO_NOTE, "%s: '%.60s' is left out, as %d labels are the most",
                self->source->name, name, MOST_LABELS);
        return;
    }
    self->columns[self->count] = texts;
    self->names[self->count++] = rt_copy_text(self->context, &self->scratch, name);
}

/* Texts, whole numbers or booleans, with or without a mask of gaps. Fractions are measurements. */
static void add_plain_column(annotator *self, const char *name, const char *path) {
    rt_hdf5_path values = rt_hdf5_join(path, class_of(self, path) == H5T_NO_CLASS ? "values" : "");
    int64_t rows = self->source->rows;
    const char **texts =
        class_of(self, values.text) == H5T_FLOAT ? NULL : read_categories(self, values.text, &rows);
    if (!texts)
        return;
    const double *mask = rt_hdf5_numbers(self->context, &self->scratch, self->file,
                                         rt_hdf5_join(path, "mask").text, NULL, &rows);
    for (int64_t row = 0; mask && row < rows; row++)
        texts[row] = mask[row] != 0 ? "" : texts[row];
    add_label(self, name, texts);
}

/* Does nothing unless the two paths hold categories and their codes. */
static bool add_column(annotator *self, const char *name, const char *categories_path,
                       const char *codes_path, const char *field) {
    rt_arena own = {0};
    int64_t count = -1, rows = self->source->rows;
    const char **categories = read_categories(self, categories_path, &count);
    const double *codes =
        categories ? rt_hdf5_numbers(self->context, &own, self->file, codes_path, field, &rows)
                   : NULL;
    const char **texts = codes ? RT_NEW(self->context, &self->scratch, const char *, rows) : NULL;
    for (int64_t row = 0; texts && row < rows; row++)
        texts[row] =
            codes[row] >= 0 && codes[row] < (double)count ? categories[(int64_t)codes[row]] : "";
    if (texts)
        add_label(self, name, texts);
    self->scratch.status = own.status != RETINO_OK ? own.status : self->scratch.status;
    rt_arena_free(&own);
    return codes != NULL;
}

/* Version 0.7 kept the categories of all the columns in one group. */
static herr_t add_member(hid_t frame, const char *name, const H5L_info_t *link, void *user) {
    (void)frame, (void)link;
    annotator *self = user;
    rt_hdf5_path column = rt_hdf5_join(self->frame, name);
    if (strcmp(name, self->index) != 0 &&
        !add_column(self, name, rt_hdf5_join(column.text, "categories").text,
                    rt_hdf5_join(column.text, "codes").text, NULL) &&
        !add_column(self, name, rt_hdf5_join("obs/__categories", name).text, column.text, NULL))
        add_plain_column(self, name, column.text);
    return self->scratch.status != RETINO_OK || self->source->arena.status != RETINO_OK;
}

static void add_fields(annotator *self) {
    hid_t records = H5Dopen2(self->file->id, "obs", H5P_DEFAULT), type = H5Dget_type(records);
    for (int i = 1; i < H5Tget_nmembers(type); i++) {
        char path[300], *name = H5Tget_member_name(type, (unsigned)i);
        snprintf(path, sizeof path, "uns/%.250s_categories", name ? name : "");
        if (name)
            add_column(self, name, path, "obs", name);
        H5free_memory(name);
    }
    H5Tclose(type);
    H5Dclose(records);
}

static retino_status add_labels(annotator *self, const char **names) {
    retino_source *source = self->source;
    self->columns[0] = names;
    self->names[0] = "name";
    self->count = self->columns[0] != NULL;
    H5Literate_by_name(self->file->id, self->frame, H5_INDEX_NAME, H5_ITER_INC, NULL, add_member,
                       self, H5P_DEFAULT);
    add_fields(self);
    RT_CHECK(self->scratch.status);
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
    annotator self = {context, file, source, .frame = "obs"};
    const char *genes = NULL;
    if (strcmp(path, "X") == 0 || strncmp(path, "layers/", 7) == 0)
        genes = "var";
    else if (strcmp(path, "raw/X") == 0 || strcmp(path, "raw.X") == 0)
        genes = path[3] == '/' ? "raw/var" : "raw.var";
    if (genes)
        source->column_names = read_index(&self, genes, source->columns);
    if (genes && !source->column_names && source->arena.status == RETINO_OK)
        rt_note(context, RETINO_WARNING, "%s: the names in %s cannot be read", source->name, genes);
    retino_status status = genes || strncmp(path, "obs", 3) == 0
                               ? add_labels(&self, read_index(&self, "obs", source->rows))
                               : source->arena.status;
    rt_arena_free(&self.scratch);
    return status;
}

/* The first list of texts that the group has, of those whose names are usual. */
static const char **read_loom_names(annotator *self, const char *group, const char *const *usual,
                                    int64_t count) {
    for (; *usual; usual++) {
        const char **texts = read_texts(self, group, *usual, "", &count);
        snprintf(self->index, sizeof self->index, "%s", *usual);
        if (texts)
            return texts;
    }
    return NULL;
}

retino_status rt_loom_annotate(retino_context *context, const rt_hdf5_file *file,
                               retino_source *source) {
    static const char *const genes[] = {"Gene", "var_names", "gene_names", "Accession", NULL},
                             *const cells[] = {"CellID", "obs_names", "cell_names", NULL};
    annotator self = {context, file, source, .frame = "col_attrs"};
    source->column_names = read_loom_names(&self, "row_attrs", genes, source->columns);
    retino_status status =
        add_labels(&self, read_loom_names(&self, self.frame, cells, source->rows));
    rt_arena_free(&self.scratch);
    return status;
}

/* Cell Ranger had only genes before its version 3. */
retino_status rt_10x_annotate(retino_context *context, const rt_hdf5_file *file, const char *path,
                              retino_source *source) {
    static const char *const label_names[] = {"name"};
    annotator self = {context, file, source};
    int64_t genes = source->columns, cells = source->rows;
    source->column_names = read_texts(&self, path, "features/name", "", &genes);
    if (!source->column_names)
        source->column_names = read_texts(&self, path, "gene_names", "", &genes);
    source->labels = read_texts(&self, path, "barcodes", "", &cells);
    source->label_count = source->labels != NULL;
    source->label_names = label_names;
    return source->arena.status;
}
