/* Finds the tables in an HDF5 file, and opens one by the conventions of the file's format. */
#include "io/hdf5/hdf5_file.h"

#include "core/shape.h"
#include "io/hdf5/hdf5_conventions.h"
#include "io/hdf5/hdf5_sparse.h"
#include "io/stream/candidates.h"
#include "io/stream/stream.h"

#include <stdio.h>
#include <string.h>

/* HDF5 crashes when memory runs out while it starts, which takes about 2 MiB. */
#define ROOM_TO_START ((size_t)8 << 20)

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

/* Why a dataset that may be the data is no table, or NULL. */
static const char *find_obstacle(const rt_hdf5_file *file, hid_t dataset) {
    if (H5Aexists(dataset, "MATLAB_object_decode") > 0)
        return "is an object, such as a table";
    hid_t type = H5Dget_type(dataset);
    H5T_class_t class = H5Tget_class(type);
    H5Tclose(type);
    if (class == H5T_REFERENCE && file->is_matlab)
        return "is a cell array";
    if (class == H5T_COMPOUND || class == H5T_ARRAY || class == H5T_VLEN)
        return "holds complex numbers, records or lists";
    return NULL;
}

/* MATLAB also keeps texts and empty arrays as numbers, and netCDF has an array for each axis. */
static void offer_dataset(listing *self, hid_t dataset, const char *name) {
    retino_type type;
    retino_shape shape;
    const char *obstacle = find_obstacle(self->file, dataset);
    if (rt_hdf5_attribute_is(dataset, "MATLAB_class", "char") ||
        H5Aexists(dataset, "MATLAB_empty") > 0 ||
        (!self->candidates.key && rt_hdf5_attribute_is(dataset, "CLASS", "DIMENSION_SCALE")))
        return;
    if (obstacle)
        rt_skip_candidate(&self->candidates, name, obstacle);
    else if (rt_hdf5_form(self->file, dataset, &type, &shape))
        rt_offer_candidate(&self->candidates, name, &shape);
}

static void offer_object(listing *self, const char *path, bool is_external) {
    hid_t object = H5Oopen(self->file->id, path, H5P_DEFAULT);
    rt_sparse_input sparse;
    char name[sizeof self->candidates.chosen];
    snprintf(name, sizeof name, "%s", path);
    if (self->file->is_matlab)
        replace_marks(name, '/', '.');
    if (object < 0) {
        rt_skip_candidate(&self->candidates, name,
                          is_external ? "is a link into a file that is missing"
                                      : "is damaged, or needs a newer HDF5 than this build has");
    } else if (H5Iget_type(object) == H5I_DATASET) {
        offer_dataset(self, object, name);
    } else if (rt_hdf5_sparse_form(object, &sparse)) {
        retino_shape shape = rt_shape_2d(sparse.rows, sparse.columns);
        rt_offer_candidate(&self->candidates, name, &shape);
        snprintf(self->sparse_group, sizeof self->sparse_group, "%s/", path);
    } else if (is_external) {
        rt_skip_candidate(&self->candidates, name, "is a link to another file's group");
    }
    H5Oclose(object);
}

/* What a soft link leads to is offered under its own name. */
static herr_t offer_link(hid_t root, const char *path, const H5L_info_t *link, void *user) {
    (void)root;
    listing *self = user;
    if (link->type != H5L_TYPE_SOFT && !(self->file->is_matlab && *path == '#') &&
        !(*self->sparse_group &&
          strncmp(path, self->sparse_group, strlen(self->sparse_group)) == 0))
        offer_object(self, path, link->type == H5L_TYPE_EXTERNAL);
    return 0;
}

static herr_t offer_series(hid_t root, const char *path, const H5L_info_t *link, void *user) {
    (void)root;
    listing *self = user;
    if (link->type == H5L_TYPE_HARD && rt_is_electrical_series(self->file, path))
        offer_object(self, rt_hdf5_join(path, "data").text, false);
    return 0;
}

static retino_status choose_table(retino_context *context, bool is_nwb, listing *found) {
    const rt_hdf5_file *file = found->file;
    rt_candidates *candidates = &found->candidates;
    if (is_nwb && !candidates->key)
        H5Lvisit(file->id, H5_INDEX_NAME, H5_ITER_INC, offer_series, found);
    if (candidates->count == 0 &&
        H5Lvisit(file->id, H5_INDEX_NAME, H5_ITER_INC, offer_link, found) < 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s is an HDF5 file that is cut off, damaged, still open for writing, or "
                       "needs a newer HDF5 than this build has",
                       file->input->path);
    /* A key may lead through links. */
    if (candidates->key && !candidates->is_found && !*candidates->skipped &&
        H5Oexists_by_name(file->id, candidates->key, H5P_DEFAULT) > 0)
        offer_object(found, candidates->key + (*candidates->key == '/'), false);
    RT_CHECK(rt_settle_candidates(context, candidates));
    if (file->is_matlab)
        replace_marks(candidates->chosen, '.', '/');
    return RETINO_OK;
}

static retino_status open_table(retino_context *context, const rt_hdf5_file *file, const char *path,
                                bool is_nwb, retino_source **source) {
    rt_sparse_input sparse;
    hid_t object = H5Oopen(file->id, path, H5P_DEFAULT);
    bool is_sparse = rt_hdf5_sparse_form(object, &sparse), is_10x = rt_is_10x_matrix(object);
    H5Oclose(object);
    if (is_sparse) {
        RT_CHECK(rt_hdf5_sparse_rows(context, file, path, sparse, source));
        return is_10x ? rt_10x_annotate(context, file, path, *source) : RETINO_OK;
    }
    RT_CHECK(rt_hdf5_rows(context, file, path, source));
    return (is_nwb ? rt_nwb_decode : rt_netcdf_decode)(context, file, path, source);
}

static retino_status is_by_matlab(retino_context *context, const char *path, bool *is_matlab) {
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, false, &stream));
    *is_matlab = rt_stream_begins(stream, "MATLAB");
    rt_stream_close(stream);
    return RETINO_OK;
}

retino_status rt_open_hdf5(retino_context *context, const rt_input_file *input,
                           retino_source **source) {
    if (!rt_can_map(ROOM_TO_START))
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory: cannot open %s", input->path);
    retino_status status;
    rt_hdf5_file file = {input};
    *source = NULL;
    RT_CHECK(is_by_matlab(context, input->path, &file.is_matlab));
    rt_hdf5_hush();
    rt_hdf5_register_lzf();
    file.id = H5Fopen(input->path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const char *key = input->options->key;
    rt_hdf5_path series = rt_hdf5_join(key ? key : "", "data");
    bool is_nwb = rt_hdf5_attribute_is(file.id, "neurodata_type", "NWBFile");
    bool is_anndata =
        H5Lexists(file.id, "obs", H5P_DEFAULT) > 0 && H5Lexists(file.id, "var", H5P_DEFAULT) > 0;
    if (is_anndata && !key && H5Lexists(file.id, "X", H5P_DEFAULT) > 0)
        key = "X";
    bool is_loom = H5Lexists(file.id, "row_attrs", H5P_DEFAULT) > 0 &&
                   H5Lexists(file.id, "col_attrs", H5P_DEFAULT) > 0;
    key = is_loom && !key ? "matrix" : key;
    is_loom = is_loom && (strstr(key, "matrix") || strstr(key, "layers/"));
    file.is_reversed = file.is_matlab || is_loom;
    if (is_nwb && key && rt_is_electrical_series(&file, key))
        key = series.text;
    listing found = {&file, {input->path, key}};
    RT_TRY(choose_table(context, is_nwb, &found));
    RT_TRY(open_table(context, &file, found.candidates.chosen, is_nwb, source));
    if (is_anndata)
        status = rt_h5ad_annotate(context, &file, found.candidates.chosen, *source);
    else if (is_loom)
        status = rt_loom_annotate(context, &file, *source);
cleanup:
    H5Fclose(file.id);
    return rt_source_deliver(status, *source, source);
}
