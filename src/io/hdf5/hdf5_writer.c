/* A copy of an AnnData file, with an embedding added. */
#include "io/hdf5/hdf5_conventions.h"
#include "io/stream/output.h"
#include "io/stream/stream.h"

#include <retino/files.h>

#include <inttypes.h>

static retino_status copy_bytes(retino_context *context, const char *input, rt_output *output) {
    retino_status status;
    rt_stream *stream;
    char bytes[65536];
    RT_CHECK(rt_stream_open(context, input, false, &stream));
    for (size_t got = 1; got > 0;) {
        RT_TRY(rt_stream_read(context, stream, bytes, sizeof bytes, &got));
        rt_output_write(output, bytes, got);
    }
cleanup:
    rt_stream_close(stream);
    return status;
}

static bool set_text(hid_t object, const char *name, const char *text) {
    hid_t type = H5Tcopy(H5T_C_S1), space = H5Screate(H5S_SCALAR);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool is_set = H5Awrite(attribute, type, &text) >= 0;
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
    return is_set;
}

static bool add_array(hid_t group, const char *name, hid_t type, const hsize_t extents[2],
                      const void *values) {
    if (H5Lexists(group, name, H5P_DEFAULT) > 0)
        H5Ldelete(group, name, H5P_DEFAULT);
    hid_t space = H5Screate_simple(2, extents, NULL);
    hid_t dataset = H5Dcreate2(group, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool is_added = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0 &&
                    set_text(dataset, "encoding-type", "array") &&
                    set_text(dataset, "encoding-version", "0.2.0");
    H5Sclose(space);
    return H5Dclose(dataset) >= 0 && is_added;
}

/* Before AnnData 0.7, obsm was a list of records, with an array in each field. */
static bool move_field(retino_context *context, hid_t records, unsigned field, hid_t group) {
    rt_arena arena = {0};
    hid_t all = H5Dget_type(records), own = H5Tget_member_type(all, field),
          space = H5Dget_space(records);
    hid_t element = H5Tget_super(own), alone = H5Tcreate(H5T_COMPOUND, H5Tget_size(own));
    char *name = H5Tget_member_name(all, field);
    hsize_t extents[2] = {(hsize_t)H5Sget_simple_extent_npoints(space)};
    bool is_moved = name && H5Tget_array_ndims(own) == 1 &&
                    H5Tget_array_dims2(own, extents + 1) == 1 &&
                    H5Tinsert(alone, name, 0, own) >= 0;
    void *values =
        is_moved ? rt_allocate(context, &arena, (int64_t)extents[0], 1, H5Tget_size(own)) : NULL;
    is_moved = values && H5Dread(records, alone, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0 &&
               add_array(group, name, element, extents, values);
    rt_arena_free(&arena);
    H5free_memory(name);
    H5Sclose(space);
    const hid_t types[] = {alone, element, own, all};
    for (int i = 0; i < RT_COUNT_OF(types); i++)
        H5Tclose(types[i]);
    return is_moved;
}

static bool add_points(retino_context *context, hid_t file, const char *name,
                       const hsize_t extents[2], const double *points) {
    hid_t records = H5Dopen2(file, "obsm", H5P_DEFAULT), type = H5Dget_type(records);
    if (records >= 0)
        H5Ldelete(file, "obsm", H5P_DEFAULT);
    bool is_new = H5Lexists(file, "obsm", H5P_DEFAULT) <= 0, is_added = true;
    hid_t group = is_new ? H5Gcreate2(file, "obsm", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
                         : H5Gopen2(file, "obsm", H5P_DEFAULT);
    if (is_new)
        is_added = set_text(group, "encoding-type", "dict") &&
                   set_text(group, "encoding-version", "0.1.0");
    for (int field = 0; records >= 0 && field < H5Tget_nmembers(type); field++)
        is_added = is_added && move_field(context, records, (unsigned)field, group);
    is_added = is_added && add_array(group, name, H5T_NATIVE_DOUBLE, extents, points);
    H5Gclose(group);
    H5Tclose(type);
    H5Dclose(records);
    return is_added;
}

/* -1 for a file that is no AnnData. */
static int64_t count_cells(const char *path) {
    char index[256] = "";
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT),
          frame = H5Oopen(file, "obs", H5P_DEFAULT);
    rt_hdf5_text_attribute(frame, "_index", index, sizeof index);
    hid_t names = H5Oopen(frame, *index ? index : ".", H5P_DEFAULT),
          values = H5Dopen2(names, "values", H5P_DEFAULT);
    hid_t space = H5Dget_space(values >= 0 ? values : names);
    int64_t count = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    H5Dclose(values);
    H5Oclose(names);
    H5Oclose(frame);
    H5Fclose(file);
    return count;
}

retino_status retino_anndata_write(retino_context *context, const char *input,
                                   const retino_model *model, const char *path) {
    rt_hdf5_hush();
    rt_hdf5_register_lzf();
    int64_t cells = count_cells(input);
    if (cells < 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "an .h5ad output is a copy of the input, but %s is no AnnData file", input);
    if (!model)
        return RETINO_OK;
    retino_shape shape = {0};
    retino_type type;
    const double *points = retino_model_array(model, "points", &type, &shape);
    const char *method = retino_model_text(model, "method");
    if (!points || !method || type != RETINO_FLOAT64 || shape.axes != 2 || shape.extent[0] != cells)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " cells, and the model is no embedding of so many", input,
                       cells);
    char name[64];
    snprintf(name, sizeof name, "X_%.40s", method);
    rt_output output;
    retino_status status;
    RT_TRY(rt_output_open(context, path, RT_HDF5_FILE, &output));
    RT_TRY(copy_bytes(context, input, &output));
    hid_t file = fflush(output.file) == 0 && !output.error
                     ? H5Fopen(output.temporary, H5F_ACC_RDWR, H5P_DEFAULT)
                     : -1;
    bool is_added =
        file >= 0 && add_points(context, file, name,
                                (hsize_t[]){(hsize_t)cells, (hsize_t)shape.extent[1]}, points);
    if (H5Fclose(file) < 0 || !is_added)
        status = RT_FAIL(context, RETINO_IO_ERROR, "cannot write obsm/%s to %s", name, path);
cleanup:
    return rt_output_close(context, &output, status);
}
