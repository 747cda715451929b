#include "io/hdf5/hdf5_dataset.h"

#include "core/shape.h"
#include "core/types.h"
#include "io/stream/candidates.h"

#include <stdio.h>
#include <string.h>

#define LARGEST_CACHE 0x1p30
#define LONGEST_SEEK_CHUNK 65536 /* rows; each jump unpacks a whole band of chunks */

typedef struct dataset_source {
    retino_source base;
    hid_t dataset, space;
    bool is_reversed;
    rt_buffer reversed;
} dataset_source;

static hid_t native_type(retino_type type) {
    const hid_t types[RT_TYPE_COUNT] = {
        [RETINO_UINT8] = H5T_NATIVE_UINT8,   [RETINO_INT8] = H5T_NATIVE_INT8,
        [RETINO_UINT16] = H5T_NATIVE_UINT16, [RETINO_INT16] = H5T_NATIVE_INT16,
        [RETINO_UINT32] = H5T_NATIVE_UINT32, [RETINO_INT32] = H5T_NATIVE_INT32,
        [RETINO_UINT64] = H5T_NATIVE_UINT64, [RETINO_INT64] = H5T_NATIVE_INT64,
        [RETINO_FLOAT32] = H5T_NATIVE_FLOAT, [RETINO_FLOAT64] = H5T_NATIVE_DOUBLE};
    return types[type];
}

/* h5py saves booleans as an enumeration. Half floats are widened, and long ones rounded. */
static bool find_type(hid_t stored, retino_type *type) {
    H5T_class_t class = H5Tget_class(stored);
    size_t size = H5Tget_size(stored);
    *type = size <= 4 ? RETINO_FLOAT32 : RETINO_FLOAT64;
    if (class == H5T_INTEGER || class == H5T_ENUM)
        return rt_type_find(H5Tget_sign(stored) == H5T_SGN_NONE ? 'u' : 'i', size, type);
    return class == H5T_FLOAT;
}

bool rt_hdf5_form(const rt_hdf5_file *file, hid_t dataset, retino_type *type, retino_shape *shape) {
    hid_t stored = H5Dget_type(dataset), space = H5Dget_space(dataset);
    hsize_t extents[H5S_MAX_RANK];
    int axes = H5Sget_simple_extent_dims(space, extents, NULL);
    bool is_usable = axes >= 1 && axes <= RETINO_MAX_AXES && find_type(stored, type);
    *shape = (retino_shape){.axes = is_usable ? axes : 0};
    for (int axis = 0; axis < shape->axes; axis++)
        shape->extent[axis] = (int64_t)RT_MIN(extents[file->is_reversed ? axes - 1 - axis : axis],
                                              (hsize_t)INT64_MAX);
    H5Sclose(space);
    H5Tclose(stored);
    return is_usable;
}

static herr_t keep_cause(unsigned depth, const H5E_error2_t *error, void *cause) {
    if (depth == 0 || strstr(error->desc, "required filter"))
        snprintf(cause, RT_MESSAGE_SIZE / 4, "%s", error->desc);
    return 0;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    dataset_source *self = (dataset_source *)source;
    rt_buffer *target = self->is_reversed ? &self->reversed : &source->buffer;
    RT_CHECK(rt_buffer_reserve(context, target, rows, 1, rt_source_row_bytes(source)));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, rt_source_row_bytes(source)));
    rt_hdf5_hush();
    hsize_t first[H5S_MAX_RANK] = {0}, extents[H5S_MAX_RANK];
    int axes = H5Sget_simple_extent_dims(self->space, extents, NULL);
    int row_axis = self->is_reversed ? RT_MAX(axes - 1, 0) : 0;
    first[row_axis] = (hsize_t)source->position;
    extents[row_axis] = (hsize_t)rows;
    hid_t memory = H5Screate_simple(axes, extents, NULL);
    char cause[RT_MESSAGE_SIZE / 4] = "";
    bool failed =
        H5Sselect_hyperslab(self->space, H5S_SELECT_SET, first, NULL, extents, NULL) < 0 ||
        H5Dread(self->dataset, native_type(source->type), memory, self->space, H5P_DEFAULT,
                target->data) < 0;
    if (failed)
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_cause, cause);
    H5Sclose(memory);
    if (failed)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "cannot read %s from row %" PRId64 ": %s; it is damaged, or compressed by "
                       "something other than gzip, szip or LZF",
                       source->name, source->position, cause);
    if (self->is_reversed)
        rt_copy_from_fortran(target->data, rows, rows, &source->row_shape,
                             retino_type_size(source->type), source->buffer.data);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static void close_dataset(retino_source *source) {
    rt_hdf5_hush();
    rt_buffer_free(&((dataset_source *)source)->reversed);
    H5Sclose(((dataset_source *)source)->space);
    H5Dclose(((dataset_source *)source)->dataset);
}

/* Without room for a whole band of chunks, each block of rows would unpack them all again. */
static void enlarge_cache(dataset_source *self, hid_t file, const char *path) {
    hid_t creation = H5Dget_create_plist(self->dataset), access = H5Pcreate(H5P_DATASET_ACCESS);
    hsize_t chunk[H5S_MAX_RANK];
    int axes = H5Pget_chunk(creation, H5S_MAX_RANK, chunk);
    hsize_t chunk_rows = axes > 0 ? chunk[self->is_reversed ? axes - 1 : 0] : 0;
    self->base.can_seek = chunk_rows <= LONGEST_SEEK_CHUNK || H5Pget_nfilters(creation) == 0;
    if (axes > 0) {
        double band = 2 * (double)chunk_rows * (double)rt_source_row_bytes(&self->base);
        H5Pset_chunk_cache(access, 100003, (size_t)RT_MIN(band, LARGEST_CACHE), 1);
        H5Dclose(self->dataset);
        self->dataset = H5Dopen2(file, path, access);
    }
    H5Pclose(access);
    H5Pclose(creation);
}

static retino_status describe(retino_context *context, dataset_source *self,
                              const rt_hdf5_file *file, const char *path) {
    retino_type type;
    retino_shape shape;
    self->dataset = H5Dopen2(file->id, path, H5P_DEFAULT);
    self->space = H5Dget_space(self->dataset);
    self->is_reversed = file->is_reversed;
    if (!rt_hdf5_form(file, self->dataset, &type, &shape))
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is missing, or not an array of real numbers",
                       self->base.name);
    RT_CHECK(rt_check_claim(context, self->base.name, &shape, retino_type_size(type),
                            file->input->size));
    retino_shape row_shape = rt_row_shape(&shape);
    RT_CHECK(rt_source_describe(context, &self->base, type, shape.extent[0], &row_shape));
    enlarge_cache(self, file->id, path);
    return RETINO_OK;
}

retino_status rt_hdf5_rows(retino_context *context, const rt_hdf5_file *file, const char *path,
                           retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .close = close_dataset};
    char name[RT_MESSAGE_SIZE / 2];
    snprintf(name, sizeof name, "%.300s (%.200s)", file->input->path, path);
    dataset_source *self = rt_source_new(context, &kind, sizeof *self, name);
    retino_status status = self ? describe(context, self, file, path) : RETINO_NO_MEMORY;
    return rt_source_deliver(status, (retino_source *)self, source);
}
