/* What the formats that build on HDF5 say about a table. `path` is the table's. */
#ifndef RT_IO_HDF5_HDF5_CONVENTIONS_H
#define RT_IO_HDF5_HDF5_CONVENTIONS_H

#include "io/hdf5/hdf5_lists.h"

/* These give a matrix of Loom, AnnData or 10x Genomics its genes' names and its cells' labels. */
retino_status rt_loom_annotate(retino_context *context, const rt_hdf5_file *file,
                               retino_source *source);
retino_status rt_h5ad_annotate(retino_context *context, const rt_hdf5_file *file, const char *path,
                               retino_source *source);
retino_status rt_10x_annotate(retino_context *context, const rt_hdf5_file *file, const char *path,
                              retino_source *source);

/* These replace the source by one of the values that its numbers stand for, and free it if they
 * fail. An NWB series also gets its rate and its electrodes' places. */
retino_status rt_netcdf_decode(retino_context *context, const rt_hdf5_file *file, const char *path,
                               retino_source **source);
retino_status rt_nwb_decode(retino_context *context, const rt_hdf5_file *file, const char *path,
                            retino_source **source);

bool rt_is_electrical_series(const rt_hdf5_file *file, const char *group);

/* Lets HDF5 read what h5py packs with LZF. */
void rt_hdf5_register_lzf(void);

#endif
