#include "core/blas.h"

#include "platform/threads.h"

#include <math.h>

static uv_mutex_t lock;
static uv_once_t lock_made = UV_ONCE_INIT;
static int holders;
static int threads_before;
static bool has_buffer;
static atomic_int reserved_threads; /* of all contexts that work under a limit */

static void take_lock(void) {
    uv_mutex_lock(&lock);
}

static void drop_lock(void) {
    uv_mutex_unlock(&lock);
}

static void make_lock(void) {
    uv_mutex_init(&lock);
    rt_around_fork(take_lock, drop_lock);
}

void rt_blas_hold(void) {
    uv_once(&lock_made, make_lock);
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

static bool has_room_for(int buffers) {
    return buffers <= 0 || rt_can_map((size_t)buffers * RT_BLAS_BUFFER_BYTES);
}

/* A triangular solve takes a buffer however small it is; a small product may not. */
static void map_first_buffer(void) {
    double one = 1, other = 1;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, 1, 1, &one, 1,
                &other, 1);
}

retino_status rt_blas_reserve(retino_context *context) {
    if (context->blas_threads > 0 || isinf(context->limits.address_space))
        return RETINO_OK;
    uv_once(&lock_made, make_lock);
    take_lock();
    /* The threads of other contexts may be using the buffer that is there. */
    bool has_room = has_room_for(reserved_threads + !has_buffer);
    if (has_room && !has_buffer)
        map_first_buffer();
    has_buffer = has_buffer || has_room;
    context->blas_threads = has_room ? context->threads : 0;
    reserved_threads += context->blas_threads;
    drop_lock();
    if (!has_room)
        return RT_FAIL(context, RETINO_NO_MEMORY,
                       "out of memory: OpenBLAS needs %d MiB of address space, which the %.0f MiB "
                       "that ulimit allows do not leave; raise that limit",
                       (int)(RT_BLAS_BUFFER_BYTES >> 20), context->limits.address_space / 0x1p20);
    return RETINO_OK;
}

void rt_blas_unreserve(retino_context *context) {
    reserved_threads -= context->blas_threads;
    context->blas_threads = 0;
}

/* One buffer is there already, and its room is asked for all the same: a new thread also takes a
 * stack and a heap. */
bool rt_blas_has_room(const retino_context *context) {
    return context->blas_threads == 0 || has_room_for(reserved_threads);
}
