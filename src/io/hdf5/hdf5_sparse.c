#include "io/hdf5/hdf5_sparse.h"

#include <string.h>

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

bool rt_is_10x_matrix(hid_t group) {
    return H5Lexists(group, "barcodes", H5P_DEFAULT) > 0 &&
           H5Lexists(group, "indptr", H5P_DEFAULT) > 0;
}

/* Genes by cells in compressed columns, which is cells by genes in compressed rows. */
static bool cell_ranger_form(hid_t group, rt_sparse_input *sparse) {
    int64_t extents[2] = {0};
    hid_t shape = H5Dopen2(group, "shape", H5P_DEFAULT), space = H5Dget_space(shape);
    bool is_read = H5Sget_simple_extent_npoints(space) == 2 &&
                   H5Dread(shape, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, extents) >= 0;
    H5Sclose(space);
    H5Dclose(shape);
    *sparse = (rt_sparse_input){RT_BY_ROW, extents[1], extents[0]};
    return is_read;
}

/* AnnData's attributes had other names before its version 0.7. */
bool rt_hdf5_sparse_form(hid_t group, rt_sparse_input *sparse) {
    char format[32];
    rt_hdf5_text_attribute(group, "h5sparse_format", format, sizeof format);
    const char *shape_name = *format ? "h5sparse_shape" : "shape";
    if (!*format)
        rt_hdf5_text_attribute(group, "encoding-type", format, sizeof format);
    if (strncmp(format, "csr", 3) != 0 && strncmp(format, "csc", 3) != 0)
        return rt_is_10x_matrix(group) ? cell_ranger_form(group, sparse)
                                       : matlab_sparse_form(group, sparse);
    int64_t extents[2] = {0};
    bool has_shape = read_integers(group, shape_name, 2, extents);
    *sparse =
        (rt_sparse_input){format[2] == 'r' ? RT_BY_ROW : RT_BY_COLUMN, extents[0], extents[1]};
    return has_shape;
}

retino_status rt_hdf5_sparse_rows(retino_context *context, const rt_hdf5_file *file,
                                  const char *path, rt_sparse_input sparse,
                                  retino_source **source) {
    retino_status status;
    const char *parts[] = {"data", file->is_matlab ? "ir" : "indices",
                           file->is_matlab ? "jc" : "indptr"};
    retino_source **lists[] = {&sparse.values, &sparse.minor, &sparse.major};
    for (int i = 0; i < 3; i++) {
        rt_hdf5_path part = rt_hdf5_join(path, parts[i]);
        /* MATLAB writes no entries for a matrix of zeros. */
        if (file->is_matlab && i < 2 && H5Lexists(file->id, part.text, H5P_DEFAULT) == 0)
            RT_TRY(retino_source_from_memory(context, NULL, i ? RETINO_INT64 : RETINO_FLOAT64, 0, 1,
                                             lists[i]));
        else
            RT_TRY(rt_hdf5_rows(context, file, part.text, lists[i]));
    }
    return rt_open_sparse(context, file->input->path, sparse, source);
cleanup:
    rt_sparse_input_free(&sparse);
    return status;
}
