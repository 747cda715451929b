/* Threads, locks and conditions are libuv's. These add what it leaves to each system. */
#ifndef RT_PLATFORM_THREADS_H
#define RT_PLATFORM_THREADS_H

#include <stdbool.h>
#include <uv.h>

/* The thread takes no signals, which are left to the program's own threads. */
bool rt_start_thread(uv_thread_t *thread, uv_thread_cb run, void *argument);

/* Calls `before` ahead of each fork, and `after` in both processes. */
void rt_around_fork(void (*before)(void), void (*after)(void));

#endif
