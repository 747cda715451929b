/* A folder whose files appear only once they are all written. */
#ifndef RT_IO_STREAM_OUTPUT_FOLDER_H
#define RT_IO_STREAM_OUTPUT_FOLDER_H

#include "io/stream/output.h"

typedef struct rt_output_folder {
    char target[RT_PATH_SIZE];
    char temporary[RT_PATH_SIZE]; /* where the files are to be written */
    bool is_new;
} rt_output_folder;

/* The folder must be new or empty. */
retino_status rt_output_folder_open(retino_context *context, const char *path,
                                    rt_output_folder *folder);

/* Puts the files in place if `status` is RETINO_OK, and else removes them. Returns the outcome. */
retino_status rt_output_folder_close(retino_context *context, const rt_output_folder *folder,
                                     retino_status status);

#endif
