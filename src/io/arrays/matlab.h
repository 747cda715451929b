/* MATLAB's files before version 7.3. */
#ifndef RT_IO_ARRAYS_MATLAB_H
#define RT_IO_ARRAYS_MATLAB_H

#include "io/stream/input_file.h"

retino_status rt_open_matlab(retino_context *context, const rt_input_file *file,
                             retino_source **source);

#endif
