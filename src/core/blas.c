#include "core/blas.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_guard = PTHREAD_ONCE_INIT;
static int holders;
static int threads_before;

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
