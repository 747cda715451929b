#include "core/blas.h"

#include <math.h>
#include <pthread.h>

#define MOST_BUFFERS 512

/* From OpenBLAS's driver/others/memory.c; no header has them. */
void *blas_memory_alloc(int caller) __attribute__((weak));
void blas_memory_free(void *buffer) __attribute__((weak));

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_guard = PTHREAD_ONCE_INIT;
static int holders;
static int threads_before;
static int mapped_buffers, promised_buffers;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void drop_lock(void) {
    pthread_mutex_unlock(&lock);
}

static void guard_forks(void) {
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

void rt_blas_hold(void) {
    pthread_once(&fork_guard, guard_forks);
    take_lock();
    if (holders++ == 0) {
        threads_before = openblas_get_num_threads();
        if (threads_before != 1)
            openblas_set_num_threads(1);
    }
    drop_lock();
}

void rt_blas_release(void) {
    take_lock();
    if (--holders == 0 && threads_before != 1)
        openblas_set_num_threads(threads_before);
    drop_lock();
}

/* OpenBLAS keeps every buffer that it has mapped, so holding `count` at once makes it map them.
 * Meanwhile the threads of other contexts may each need one more. */
static bool map_buffers(int count) {
    if (count <= mapped_buffers)
        return true;
    int more = count - mapped_buffers + promised_buffers;
    if (count > MOST_BUFFERS || !rt_can_map((size_t)more * RT_BLAS_BUFFER_BYTES))
        return false;
    void *held[MOST_BUFFERS];
    for (int i = 0; blas_memory_alloc && i < count; i++)
        held[i] = blas_memory_alloc(0);
    for (int i = 0; blas_memory_alloc && i < count; i++)
        blas_memory_free(held[i]);
    mapped_buffers = count;
    return true;
}

retino_status rt_blas_reserve(retino_context *context) {
    if (context->blas_buffers > 0 || isinf(context->limits.address_space))
        return RETINO_OK;
    pthread_once(&fork_guard, guard_forks);
    take_lock();
    int threads = context->threads;
    while (threads > 0 && !map_buffers(promised_buffers + threads))
        threads--;
    promised_buffers += threads;
    drop_lock();
    if (threads == 0)
        return RT_FAIL(context, RETINO_NO_MEMORY,
                       "out of memory: OpenBLAS needs %d MiB of address space, which the %.0f MiB "
                       "that ulimit allows do not leave; raise that limit",
                       (int)(RT_BLAS_BUFFER_BYTES >> 20), context->limits.address_space / 0x1p20);
    context->blas_buffers = context->threads = threads;
    return RETINO_OK;
}

void rt_blas_unreserve(retino_context *context) {
    if (context->blas_buffers == 0)
        return;
    take_lock();
    promised_buffers -= context->blas_buffers;
    drop_lock();
    context->blas_buffers = 0;
}
