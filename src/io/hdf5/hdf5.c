/* Finds the tables in an HDF5 file: datasets, and the groups that AnnData and MATLAB use for sparse
 * ones. */
#include "io/hdf5/hdf5_file.h"

#include "core/shape.h"
#include "core/sources/sparse.h"
#include "io/hdf5/hdf5_dataset.h"
#include "io/stream/candidates.h"

#include <stdio.h>
#include <string.h>

/* HDF5 crashes when memory runs out while it starts, which takes about 2 MiB. */
#define ROOM_TO_START ((size_t)8 << 20)

static bool read_integers(hid_t object, const char *name, int count, int64_t *values) {
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool is_read = H5Sget_simple_extent_npoints(space) == count &&
                   H5Aread(attribute, H5T_NATIVE_INT64, values) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return is_read;
}

static bool matlab_sparse_form(hid_t group, rt_sparse_input *sparse) {
    hid_t starts = H5Dopen2(group, "jc", H5P_DEFAULT), space = H5Dget_space(starts);
    *sparse = (rt_sparse_input){RT_BY_COLUMN, 0, H5Sget_simple_extent_npoints(space) - 1};
    H5Sclose(space);
    H5Dclose(starts);
    return read_integers(group, "MATLAB_sparse", 1, &sparse->rows);
}

/* MATLAB also keeps texts, objects, empty arrays and the contents of cells as numbers. */
static bool is_matlab_table(hid_t object, const char *path) {
    char class[32];
    rt_hdf5_text_attribute(object, "MATLAB_class", class, sizeof class);
    return *path != '#' && strcmp(class, "char") != 0 && H5Aexists(object, "MATLAB_empty") <= 0 &&
           H5Aexists(object, "MATLAB_object_decode") <= 0;
}

/* AnnData's attributes had other names before its version 0.7. */
static bool sparse_form(hid_t group, rt_sparse_input *sparse) {
    char format[32];
    rt_hdf5_text_attribute(group, "h5sparse_format", format, sizeof format);
    const char *shape_name = *format ? "h5sparse_shape" : "shape";
    if (!*format)
        rt_hdf5_text_attribute(group, "encoding-type", format, sizeof format);
    if (strncmp(format, "csr", 3) != 0 && strncmp(format, "csc", 3) != 0)
        return matlab_sparse_form(group, sparse);
    int64_t extents[2] = {0};
    bool has_shape = read_integers(group, shape_name, 2, extents);
    *sparse =
        (rt_sparse_input){format[2] == 'r' ? RT_BY_ROW : RT_BY_COLUMN, extents[0], extents[1]};
    return has_shape;
}

/* MATLAB's users know a struct's field as "name.field". */
static void replace_marks(char *path, char from, char to) {
    for (char *mark = path; (mark = strchr(mark, from)); mark++)
        *mark = to;
}

typedef struct listing {
    const rt_hdf5_file *file;
    rt_candidates candidates;
    char sparse_group[1024]; /* the last one seen, with a slash; its parts are no candidates */
} listing;

static herr_t offer_link(hid_t root, const char *path, const H5L_info_t *link, void *user) {
    listing *self = user;
    if (link->type != H5L_TYPE_HARD ||
        (*self->sparse_group && strncmp(path, self->sparse_group, strlen(self->sparse_group)) == 0))
        return 0;
    hid_t object = H5Oopen(root, path, H5P_DEFAULT);
    retino_type type;
    retino_shape shape;
    rt_sparse_input sparse;
    char name[sizeof self->candidates.chosen];
    snprintf(name, sizeof name, "%s", path);
    if (self->file->is_matlab)
        replace_marks(name, '/', '.');
    if (H5Iget_type(object) == H5I_DATASET) {
        if (rt_hdf5_form(self->file, object, &type, &shape) &&
            (!self->file->is_matlab || is_matlab_table(object, path)))
            rt_offer_candidate(&self->candidates, name, &shape);
    } else if (sparse_form(object, &sparse)) {
        shape = rt_shape_2d(sparse.rows, sparse.columns);
        rt_offer_candidate(&self->candidates, name, &shape);
        snprintf(self->sparse_group, sizeof self->sparse_group, "%s/", path);
    }
    H5Oclose(object);
    return 0;
}

static retino_status open_matrix(retino_context *context, const rt_hdf5_file *file,
                                 const char *path, retino_source **source) {
    retino_status status = RETINO_OK;
    rt_sparse_input sparse;
    hid_t object = H5Oopen(file->id, path, H5P_DEFAULT);
    bool is_sparse = sparse_form(object, &sparse);
    H5Oclose(object);
    if (!is_sparse)
        return rt_hdf5_rows(context, file, path, source);
    const char *parts[] = {"data", file->is_matlab ? "jc" : "indptr",
                           file->is_matlab ? "ir" : "indices"};
    retino_source **lists[] = {&sparse.values, &sparse.major, &sparse.minor};
    for (int i = 0; i < 3; i++) {
        char part[1040];
        snprintf(part, sizeof part, "%s/%s", path, parts[i]);
        RT_TRY(rt_hdf5_rows(context, file, part, lists[i]));
    }
    return rt_open_sparse(context, file->input->path, sparse, source);
cleanup:
    rt_sparse_input_free(&sparse);
    return status;
}

retino_status rt_open_hdf5(retino_context *context, const rt_input_file *input,
                           retino_source **source) {
    if (!rt_can_map(ROOM_TO_START))
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory: cannot open %s", input->path);
    retino_status status;
    rt_hdf5_hush();
    rt_hdf5_file file = {input, H5Fopen(input->path, H5F_ACC_RDONLY, H5P_DEFAULT)};
    hid_t creation = H5Fget_create_plist(file.id);
    hsize_t preamble = 0;
    file.is_matlab = H5Pget_userblock(creation, &preamble) >= 0 && preamble > 0;
    H5Pclose(creation);
    listing found = {&file, {input->path, input->options->key}};
    bool is_anndata =
        H5Lexists(file.id, "obs", H5P_DEFAULT) > 0 && H5Lexists(file.id, "var", H5P_DEFAULT) > 0;
    if (is_anndata && !found.candidates.key && H5Lexists(file.id, "X", H5P_DEFAULT) > 0)
        found.candidates.key = "X";
    *source = NULL;
    if (H5Lvisit(file.id, H5_INDEX_NAME, H5_ITER_INC, offer_link, &found) < 0)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s is an HDF5 file that is cut off, damaged, or still open for writing",
                       input->path));
    RT_TRY(rt_settle_candidates(context, &found.candidates));
    if (file.is_matlab)
        replace_marks(found.candidates.chosen, '.', '/');
    RT_TRY(open_matrix(context, &file, found.candidates.chosen, source));
    if (is_anndata)
        status = rt_h5ad_annotate(context, &file, found.candidates.chosen, *source);
cleanup:
    H5Fclose(file.id);
    return rt_source_deliver(status, *source, source);
}
