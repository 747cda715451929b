/* NumPy's zip of arrays. */
#ifndef RT_IO_ARRAYS_NPZ_H
#define RT_IO_ARRAYS_NPZ_H

#include "core/source.h"
#include "io/stream/archive.h"

retino_status rt_open_npz(retino_context *context, rt_archive *archive, const char *key,
                          retino_source **source);

#endif
