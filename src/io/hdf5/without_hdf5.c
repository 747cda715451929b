/* What a build with RETINO_WITH_HDF5 off answers. */
#include "io/hdf5/hdf5_file.h"

retino_status rt_open_hdf5(retino_context *context, const rt_input_file *input,
                           retino_source **source) {
    (void)source;
    return rt_left_out(context, input->path, "HDF5, .h5ad and MATLAB 7.3", "HDF5");
}

retino_status retino_anndata_write(retino_context *context, const char *input,
                                   const retino_model *model, const char *path) {
    (void)model;
    (void)path;
    return rt_left_out(context, input, "HDF5, .h5ad and MATLAB 7.3", "HDF5");
}
