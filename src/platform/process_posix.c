/* Not libuv's spawn, which installs a handler for SIGCHLD. */
#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

struct rt_child {
    pid_t id;
};

static int spawn(const char *const *arguments, int stream, int log, pid_t *id) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int own = STDIN_FILENO; !error && own <= STDERR_FILENO; own++)
        error =
            posix_spawn_file_actions_adddup2(&actions, own == STDERR_FILENO ? log : stream, own);
    if (!error)
        error = posix_spawnp(id, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* A socket serves in place of pipes, as only that can be written to without a signal once the other
 * end is gone. */
int rt_start_process(const char *const *arguments, rt_process *process) {
    *process = (rt_process){0};
    if (!(process->child = calloc(1, sizeof *process->child)) || !(process->log = tmpfile()))
        return errno;
    fcntl(fileno(process->log), F_SETFD, FD_CLOEXEC);
    int ends[2], error = -uv_socketpair(SOCK_STREAM, 0, ends, 0, 0);
    if (error)
        return error;
    process->output = fdopen(ends[0], "r");
    error = process->output ? spawn(arguments, ends[1], fileno(process->log), &process->child->id)
                            : errno;
    process->is_running = !error;
    if (!process->output)
        close(ends[0]);
    close(ends[1]);
    return error;
}

bool rt_feed_process(const rt_process *process, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at < end;) {
        ssize_t sent = send(fileno(process->output), at, (size_t)(end - at), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        at += sent > 0 ? sent : 0;
    }
    return true;
}

/* Where the caller's process ignores its children there is no status, which counts as success. */
bool rt_finish_process(rt_process *process) {
    int outcome = 0;
    shutdown(fileno(process->output), SHUT_WR);
    while (waitpid(process->child->id, &outcome, 0) < 0 && errno == EINTR) {
    }
    process->is_running = false;
    return outcome == 0;
}

void rt_stop_process(rt_process *process) {
    if (process->is_running) {
        kill(process->child->id, SIGKILL);
        rt_finish_process(process);
    }
    if (process->output)
        fclose(process->output);
    if (process->log)
        fclose(process->log);
    free(process->child);
    *process = (rt_process){0};
}
