/* A file that appears whole or not at all: it is written beside its place, then renamed. */
#ifndef RT_IO_STREAM_OUTPUT_H
#define RT_IO_STREAM_OUTPUT_H

#include "core/context.h"
#include "io/stream/file_kind.h"

#include "platform/files.h"

#define RT_TEMPORARY_PREFIX ".retino-"
#define RT_NAMES_TRIED 1000

typedef struct rt_output {
    const char *name;
    FILE *file; /* NULL gathers the bytes in memory, for the caller to free */
    char *bytes;
    size_t size, capacity; /* the size counts what goes to a file too */
    int error;             /* the first errno; writes after it do nothing */
    char target[RT_PATH_SIZE];
    char temporary[RT_PATH_SIZE]; /* empty for a device or a pipe, which is written directly */
} rt_output;

/* "-" is standard output. Call rt_output_close() whatever this returns. */
retino_status rt_output_open(retino_context *context, const char *path, rt_file_kind kind,
                             rt_output *output);

void rt_output_write(rt_output *output, const void *bytes, size_t size);
void rt_output_print(rt_output *output, const char *format, ...) RT_PRINTF(2);
void rt_output_rewind(rt_output *output);

/* Puts the file in place if `status` is RETINO_OK and every write worked. Returns the outcome. */
retino_status rt_output_close(retino_context *context, rt_output *output, retino_status status);

/* A name for work in progress, in the folder that `target` is in. */
void rt_name_temporary(const char *target, int attempt, char temporary[RT_PATH_SIZE]);

retino_status rt_cannot_write(retino_context *context, const char *path, int error);

#endif
