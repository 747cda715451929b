/* Runs ffmpeg or ffprobe, with no shell, and exchanges bytes with it. They are programs and not
 * libraries here, as their usual builds are under the GPL. */
#ifndef RT_IO_VIDEO_PROGRAM_H
#define RT_IO_VIDEO_PROGRAM_H

#include "core/context.h"

#include "platform/process.h"

/* All zero while none runs. */
typedef struct rt_program {
    const char *name, *file; /* for messages */
    rt_process process;
} rt_program;

/* The arguments begin with the program's name and end in NULL. Call rt_stop_process() whatever this
 * returns. */
retino_status rt_start_program(retino_context *context, const char *const *arguments,
                               const char *file, rt_program *program);

/* Ends its input and waits. Fails with its first complaint if it failed; any other complaint
 * becomes a warning. `failure` is as "cannot read". */
retino_status rt_finish_program(retino_context *context, rt_program *program, const char *failure);

#endif
