/* The groups in which AnnData, MATLAB and 10x Genomics keep a sparse matrix. */
#ifndef RT_IO_HDF5_HDF5_SPARSE_H
#define RT_IO_HDF5_HDF5_SPARSE_H

#include "core/sources/sparse.h"
#include "io/hdf5/hdf5_lists.h"

/* Gives the order and the size, or false for any other object. */
bool rt_hdf5_sparse_form(hid_t group, rt_sparse_input *sparse);

bool rt_is_10x_matrix(hid_t group);

retino_status rt_hdf5_sparse_rows(retino_context *context, const rt_hdf5_file *file,
                                  const char *path, rt_sparse_input sparse, retino_source **source);

#endif
