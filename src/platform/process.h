/* Another program, started with no shell. */
#ifndef RT_PLATFORM_PROCESS_H
#define RT_PLATFORM_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* All zero while none runs. */
typedef struct rt_process {
    FILE *output, *log; /* its standard output and its standard error */
    bool is_running;    /* until it is finished or stopped */
    struct rt_child *child;
} rt_process;

/* The arguments begin with a name to look for on the PATH, and end in NULL. Returns an errno, or 0.
 * Call rt_stop_process() whatever this returns. */
int rt_start_process(const char *const *arguments, rt_process *process);

/* Writes to its standard input. False once it takes no more. */
bool rt_feed_process(const rt_process *process, const void *bytes, size_t size);

/* Ends its input, waits, and tells whether it succeeded. */
bool rt_finish_process(rt_process *process);

void rt_stop_process(rt_process *process);

#endif
