/* libuv searches the PATH and quotes the arguments. */
#include "platform/process.h"

#include "platform/files.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <uv.h>

#define MOST_PER_WRITE (1U << 20)

struct rt_child {
    uv_loop_t loop;
    uv_process_t handle;
    int input; /* -1 once it is closed */
    bool has_loop, is_running, has_succeeded;
};

static void note_exit(uv_process_t *handle, int64_t status, int signal) {
    struct rt_child *child = handle->data;
    child->is_running = false;
    child->has_succeeded = status == 0 && signal == 0;
}

/* Returns libuv's error, or 0. */
static int spawn(const char *const *arguments, int input, int output, int log,
                 struct rt_child *child) {
    int error = uv_loop_init(&child->loop);
    if (error)
        return error;
    child->has_loop = true;
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, {.fd = input}},
                                      {UV_INHERIT_FD, {.fd = output}},
                                      {UV_INHERIT_FD, {.fd = log}}};
    uv_process_options_t options = {.exit_cb = note_exit,
                                    .file = arguments[0],
                                    .args = (char **)arguments,
                                    .flags = UV_PROCESS_WINDOWS_HIDE,
                                    .stdio_count = 3,
                                    .stdio = streams};
    child->handle.data = child;
    error = uv_spawn(&child->loop, &child->handle, &options);
    child->is_running = !error;
    return error;
}

int rt_start_process(const char *const *arguments, rt_process *process) {
    *process = (rt_process){0};
    struct rt_child *child = process->child = calloc(1, sizeof *child);
    if (!child)
        return ENOMEM;
    child->input = -1;
    if (!(process->log = tmpfile()))
        return errno;
    uv_file to[2], from[2];
    int error = uv_pipe(to, 0, 0);
    if (error)
        return rt_errno_of(error);
    child->input = to[1];
    error = uv_pipe(from, 0, 0);
    if (!error) {
        process->output = fdopen(from[0], "rb");
        error = process->output ? spawn(arguments, to[0], from[1], fileno(process->log), child)
                                : UV_ENOMEM;
        if (!process->output)
            close(from[0]);
        close(from[1]);
    }
    close(to[0]);
    process->is_running = !error;
    return error ? rt_errno_of(error) : 0;
}

bool rt_feed_process(const rt_process *process, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at < end;) {
        int sent = write(process->child->input, at, (unsigned)min(end - at, MOST_PER_WRITE));
        if (sent <= 0)
            return false;
        at += sent;
    }
    return true;
}

bool rt_finish_process(rt_process *process) {
    struct rt_child *child = process->child;
    if (child->input >= 0)
        close(child->input);
    child->input = -1;
    while (child->is_running)
        uv_run(&child->loop, UV_RUN_ONCE);
    process->is_running = false;
    return child->has_succeeded;
}

void rt_stop_process(rt_process *process) {
    struct rt_child *child = process->child;
    if (child && child->is_running)
        uv_process_kill(&child->handle, SIGKILL);
    if (child)
        rt_finish_process(process);
    if (child && child->has_loop) {
        uv_close((uv_handle_t *)&child->handle, NULL);
        uv_run(&child->loop, UV_RUN_DEFAULT);
        uv_loop_close(&child->loop);
    }
    if (process->output)
        fclose(process->output);
    if (process->log)
        fclose(process->log);
    free(child);
    *process = (rt_process){0};
}
