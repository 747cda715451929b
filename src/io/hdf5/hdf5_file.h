/* HDF5, .h5ad and MATLAB 7.3 files. */
#ifndef RT_IO_HDF5_HDF5_FILE_H
#define RT_IO_HDF5_HDF5_FILE_H

#include "io/stream/input_file.h"

retino_status rt_open_hdf5(retino_context *context, const rt_input_file *input,
                           retino_source **source);

#endif
