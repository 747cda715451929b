#include "io/video/program.h"

#include <errno.h>
#include <string.h>

retino_status rt_start_program(retino_context *context, const char *const *arguments,
                               const char *file, rt_program *program) {
    *program = (rt_program){arguments[0], file};
    int error = rt_start_process(arguments, &program->process);
    if (!error)
        return RETINO_OK;
    if (error == ENOENT)
        return RT_FAIL(context, RETINO_UNSUPPORTED,
                       "%s is a video, which needs the program %s on the PATH; install ffmpeg, as "
                       "with `apt install ffmpeg` or `conda install -c conda-forge ffmpeg`",
                       file, program->name);
    return RT_FAIL(context, error == ENOMEM ? RETINO_NO_MEMORY : RETINO_IO_ERROR,
                   "%s: cannot start %s: %s", file, program->name, strerror(error));
}

retino_status rt_finish_program(retino_context *context, rt_program *program, const char *failure) {
    char line[240] = "";
    bool has_succeeded = rt_finish_process(&program->process);
    FILE *log = program->process.log;
    /* Ctrl-C reaches the program too. */
    RT_CHECK(rt_poll_now(context));
    if (fseek(log, 0, SEEK_SET) == 0 && fgets(line, sizeof line, log))
        line[strcspn(line, "\r\n")] = 0;
    /* A line may begin with the part that complains and its address, in brackets. */
    const char *complaint = *line == '[' && strstr(line, "] ") ? strstr(line, "] ") + 2 : line;
    if (!has_succeeded)
        return RT_FAIL(context, RETINO_IO_ERROR, "%s %s: %s %s%s", failure, program->file,
                       program->name, *complaint ? "says: " : "was stopped", complaint);
    if (*complaint)
        rt_note(context, RETINO_WARNING, "%s may be damaged or cut short: %s says: %s",
                program->file, program->name, complaint);
    return RETINO_OK;
}
