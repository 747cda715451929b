/* The attributes and the short lists that describe a table in an HDF5 file. */
#ifndef RT_IO_HDF5_HDF5_LISTS_H
#define RT_IO_HDF5_HDF5_LISTS_H

#include "io/hdf5/hdf5_dataset.h"

/* Leaves "" when the object has no such attribute of one text. */
void rt_hdf5_text_attribute(hid_t object, const char *name, char *text, size_t size);

/* A list of texts, or the first field of a list of records. NULL unless there are `*count` of them;
 * a negative `*count` takes any number, and gets it. */
const char **rt_hdf5_texts(retino_context *context, rt_arena *arena, const rt_hdf5_file *file,
                           const char *path, int64_t *count);

/* The same for numbers, or for the `field` of records if that is not NULL. */
double *rt_hdf5_numbers(retino_context *context, rt_arena *arena, const rt_hdf5_file *file,
                        const char *path, const char *field, int64_t *count);

/* Returns how many it read, which is 0 unless the attribute holds from 1 to `most` numbers. */
int rt_hdf5_number_attribute(hid_t object, const char *name, int most, double *values);

bool rt_hdf5_attribute_is(hid_t object, const char *name, const char *text);

typedef struct rt_hdf5_path {
    char text[1280];
} rt_hdf5_path;

rt_hdf5_path rt_hdf5_join(const char *group, const char *member);

#endif
