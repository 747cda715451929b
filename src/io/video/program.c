#include "io/video/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns an errno, or 0. A socket serves in place of pipes, as only that can be written to without
 * a signal once the other end is gone. */
static int spawn(const char *const *arguments, rt_program *program) {
    int ends[2], log = memfd_create("log", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    if (log < 0 || !(program->log = fdopen(log, "r")) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    program->stream = fdopen(ends[0], "r");
    int error = program->stream ? posix_spawn_file_actions_init(&actions) : errno;
    if (!error) {
        for (int own = STDIN_FILENO; !error && own <= STDERR_FILENO; own++)
            error = posix_spawn_file_actions_adddup2(&actions, own == STDERR_FILENO ? log : ends[1],
                                                     own);
        if (!error)
            error = posix_spawnp(&program->process, arguments[0], &actions, NULL,
                                 (char *const *)arguments, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    return error;
}

retino_status rt_start_program(retino_context *context, const char *const *arguments,
                               const char *file, rt_program *program) {
    *program = (rt_program){arguments[0], file};
    int error = spawn(arguments, program);
    if (!error)
        return RETINO_OK;
    program->process = 0;
    if (error == ENOENT)
        return RT_FAIL(context, RETINO_UNSUPPORTED,
                       "%s is a video, which needs the program %s on the PATH; install ffmpeg, as "
                       "with `apt install ffmpeg` or `conda install -c conda-forge ffmpeg`",
                       file, program->name);
    return RT_FAIL(context, error == ENOMEM ? RETINO_NO_MEMORY : RETINO_IO_ERROR,
                   "%s: cannot start %s: %s", file, program->name, strerror(error));
}

bool rt_feed_program(const rt_program *program, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at < end;) {
        ssize_t sent = send(fileno(program->stream), at, (size_t)(end - at), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        at += RT_MAX(sent, 0);
    }
    return true;
}

/* Gives 0 where the caller's process ignores its children, and so has no status to give. */
static int wait_for(rt_program *program) {
    int outcome = 0;
    while (waitpid(program->process, &outcome, 0) < 0 && errno == EINTR) {
    }
    program->process = 0;
    return outcome;
}

retino_status rt_finish_program(retino_context *context, rt_program *program, const char *failure) {
    char line[240] = "";
    shutdown(fileno(program->stream), SHUT_WR);
    int outcome = wait_for(program);
    /* Ctrl-C reaches the program too. */
    RT_CHECK(rt_poll_now(context));
    if (fseek(program->log, 0, SEEK_SET) == 0 && fgets(line, sizeof line, program->log))
        line[strcspn(line, "\r\n")] = 0;
    /* A line may begin with the part that complains and its address, in brackets. */
    const char *complaint = *line == '[' && strstr(line, "] ") ? strstr(line, "] ") + 2 : line;
    if (outcome != 0)
        return RT_FAIL(context, RETINO_IO_ERROR, "%s %s: %s %s%s", failure, program->file,
                       program->name, *complaint ? "says: " : "was stopped", complaint);
    if (*complaint)
        rt_note(context, RETINO_WARNING, "%s may be damaged or cut short: %s says: %s",
                program->file, program->name, complaint);
    return RETINO_OK;
}

void rt_stop_program(rt_program *program) {
    if (program->process > 0) {
        kill(program->process, SIGKILL);
        wait_for(program);
    }
    if (program->stream)
        fclose(program->stream);
    if (program->log)
        fclose(program->log);
    *program = (rt_program){0};
}
