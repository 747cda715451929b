/* Datasets of HDF5 files. Functions that give an identifier give a negative one on
 * failure, which HDF5's own functions then refuse in turn. */
#ifndef RT_IO_HDF5_HDF5_DATASET_H
#define RT_IO_HDF5_HDF5_DATASET_H

#include "io/stream/input_file.h"

#include <hdf5.h>

typedef struct rt_hdf5_file {
    const rt_input_file *input;
    hid_t id;
    bool is_matlab;
    bool is_reversed; /* the axes of its arrays are, as MATLAB and Loom store them */
} rt_hdf5_file;

/* HDF5 prints its errors unless each thread asks it not to. */
static inline void rt_hdf5_hush(void) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

/* False unless the dataset holds real numbers on at most RETINO_MAX_AXES axes. */
bool rt_hdf5_form(const rt_hdf5_file *file, hid_t dataset, retino_type *type, retino_shape *shape);

/* The source keeps the file open by itself. */
retino_status rt_hdf5_rows(retino_context *context, const rt_hdf5_file *file, const char *path,
                           retino_source **source);

#endif
