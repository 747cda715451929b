/* A small thread pool. OpenMP is no option: libgomp hangs in a forked child. */
#ifndef RT_CORE_POOL_H
#define RT_CORE_POOL_H

#include "core/context.h"

/* `worker` is under context->threads and names a thread's scratch space. Which worker gets a task
 * varies, so results must not depend on it. A task neither fails nor calls rt_parallel(). */
typedef void (*rt_task)(void *job, int64_t index, int worker);

/* Runs tasks 0 to count - 1 with BLAS held to one thread. Fails only when cancelled. */
retino_status rt_parallel(retino_context *context, int64_t count, rt_task task, void *job);

/* The same, reporting the share of tasks begun as the progress of `stage`. */
retino_status rt_parallel_stage(retino_context *context, const char *stage, int64_t count,
                                rt_task task, void *job);

void rt_pool_free(struct rt_pool *pool);

#endif
