/* MATLAB's files before version 7.3. */
#ifndef RT_IO_ARRAYS_MATLAB_H
#define RT_IO_ARRAYS_MATLAB_H

#include "io/stream/input_file.h"

retino_status rt_open_matlab(retino_context *context, const rt_input_file *file,
                             retino_source **source);

typedef struct rt_matlab_list {
    const char *name;
    const double *values;
    bool is_logical;
} rt_matlab_list;

/* Writes a file of version 5 with a column vector of `length` for each list. */
retino_status rt_write_matlab_lists(retino_context *context, const char *path,
                                    const rt_matlab_list *lists, int count, int64_t length);

#endif
