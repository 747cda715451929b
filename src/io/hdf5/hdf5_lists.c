#include "io/hdf5/hdf5_lists.h"

#include "core/shape.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_FIXED_TEXT 65536

/* The type in which to read texts: pointers, or a fixed size with room for a zero. */
static hid_t text_type(hid_t stored, size_t *size) {
    if (H5Tget_class(stored) != H5T_STRING || H5Tget_size(stored) > LONGEST_FIXED_TEXT)
        return H5I_INVALID_HID;
    hid_t type = H5Tcopy(H5T_C_S1);
    *size = H5Tis_variable_str(stored) > 0 ? H5T_VARIABLE : H5Tget_size(stored) + 1;
    H5Tset_size(type, *size);
    H5Tset_cset(type, H5Tget_cset(stored));
    return type;
}

void rt_hdf5_text_attribute(hid_t object, const char *name, char *text, size_t size) {
    size_t stored_size = 0;
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), stored = H5Aget_type(attribute);
    hid_t type = text_type(stored, &stored_size), space = H5Aget_space(attribute);
    char *pointer = NULL;
    *text = 0;
    if (H5Sget_simple_extent_npoints(space) == 1 &&
        (stored_size <= size || stored_size == H5T_VARIABLE))
        H5Aread(attribute, type, stored_size == H5T_VARIABLE ? (void *)&pointer : text);
    if (pointer)
        snprintf(text, size, "%s", pointer);
    H5free_memory(pointer);
    H5Sclose(space);
    H5Tclose(type);
    H5Tclose(stored);
    H5Aclose(attribute);
}

static hid_t list_type(hid_t dataset, size_t *size) {
    hid_t stored = H5Dget_type(dataset), field = H5Tget_member_type(stored, 0);
    hid_t type = text_type(field >= 0 ? field : stored, size);
    if (field >= 0 && type >= 0) {
        char *name = H5Tget_member_name(stored, 0);
        hid_t record = H5Tcreate(H5T_COMPOUND, H5Tget_size(type));
        H5Tinsert(record, name, 0, type);
        H5free_memory(name);
        H5Tclose(type);
        type = record;
    }
    H5Tclose(field);
    H5Tclose(stored);
    return type;
}

const char **rt_hdf5_texts(retino_context *context, rt_arena *arena, const rt_hdf5_file *file,
                           const char *path, int64_t *count) {
    size_t size = 0;
    hid_t dataset = H5Dopen2(file->id, path, H5P_DEFAULT), space = H5Dget_space(dataset);
    hid_t type = list_type(dataset, &size);
    int64_t found = H5Sget_simple_extent_npoints(space);
    const char **texts = NULL;
    if (type >= 0 && found >= 0 && (*count < 0 ? found <= RT_MAX_CELLS : found == *count)) {
        char *stored = rt_allocate(context, arena, found, 1, H5Tget_size(type));
        texts = RT_NEW(context, arena, const char *, found);
        if (!texts || H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored) < 0)
            texts = NULL;
        for (int64_t i = 0; texts && i < found; i++) {
            char *text = size == H5T_VARIABLE ? ((char **)stored)[i] : stored + i * size;
            texts[i] = size == H5T_VARIABLE ? rt_copy_text(context, arena, text ? text : "") : text;
            if (size == H5T_VARIABLE)
                H5free_memory(text);
        }
        *count = found;
    }
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(dataset);
    return arena->status == RETINO_OK ? texts : NULL;
}

double *rt_hdf5_numbers(retino_context *context, rt_arena *arena, const rt_hdf5_file *file,
                        const char *path, const char *field, int64_t *count) {
    hid_t dataset = H5Dopen2(file->id, path, H5P_DEFAULT), space = H5Dget_space(dataset);
    hid_t type = field ? H5Tcreate(H5T_COMPOUND, sizeof(double)) : H5Tcopy(H5T_NATIVE_DOUBLE);
    if (field)
        H5Tinsert(type, field, 0, H5T_NATIVE_DOUBLE);
    int64_t found = H5Sget_simple_extent_npoints(space);
    double *values = NULL;
    if (found >= 0 && (*count < 0 ? found <= RT_MAX_CELLS : found == *count))
        values = RT_NEW(context, arena, double, found);
    if (values && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        values = NULL;
    *count = values ? found : *count;
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(dataset);
    return values;
}

int rt_hdf5_number_attribute(hid_t object, const char *name, int most, double *values) {
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    bool is_read =
        count >= 1 && count <= most && H5Aread(attribute, H5T_NATIVE_DOUBLE, values) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return is_read ? (int)count : 0;
}

bool rt_hdf5_attribute_is(hid_t object, const char *name, const char *text) {
    char own[64];
    rt_hdf5_text_attribute(object, name, own, sizeof own);
    return strcmp(own, text) == 0;
}

rt_hdf5_path rt_hdf5_join(const char *group, const char *member) {
    rt_hdf5_path path;
    snprintf(path.text, sizeof path.text, "%.1000s%s%.250s", group, *member ? "/" : "", member);
    return path;
}
