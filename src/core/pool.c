#include "core/pool.h"

#include "core/blas.h"

#include "platform/threads.h"

#include <stdlib.h>

/* Batches often follow each other sooner than a sleeping thread wakes. */
#define SPIN_SECONDS 500e-6
#define MOST_TURNS 2048 /* at the counter; neighbouring tasks then share a thread and its cache */
#define TASKS_PER_POLL 8
#define POLL_NANOSECONDS 20000000

typedef struct batch {
    retino_context *context;
    rt_task task;
    void *job;
    int64_t count;
    bool reports_progress;
    atomic_int_fast64_t next;
} batch;

typedef struct helper {
    struct rt_pool *pool;
    uv_thread_t thread;
    int worker;
} helper;

typedef struct rt_pool {
    int owner;
    uv_mutex_t lock;
    uv_cond_t posted, finished;
    batch *open_batch; /* NULL once all its tasks are taken */
    atomic_uint generation;
    atomic_int busy;
    bool closing;
    int helper_count;
    helper helpers[];
} rt_pool;

static void take_tasks(batch *work, int worker) {
    int64_t grain = rt_ceil_div(RT_MAX(work->count, 1), MOST_TURNS);
    for (int64_t first; (first = atomic_fetch_add(&work->next, grain)) < work->count;) {
        if (worker == 0 && work->reports_progress)
            work->context->fraction = (double)first / (double)work->count;
        for (int64_t index = first; index < RT_MIN(first + grain, work->count); index++) {
            /* Tasks so many are short, and asking the clock would be a good part of each. */
            if ((index - first) % TASKS_PER_POLL == 0 && rt_task_cancelled(work->context, worker))
                return;
            work->task(work->job, index, worker);
        }
    }
}

static void serve(void *argument) {
    helper *self = argument;
    rt_pool *pool = self->pool;
    for (unsigned seen = 0;;) {
        double deadline = rt_seconds() + SPIN_SECONDS;
        while (pool->generation == seen && rt_seconds() < deadline)
            rt_yield();
        uv_mutex_lock(&pool->lock);
        while (pool->generation == seen)
            uv_cond_wait(&pool->posted, &pool->lock);
        seen = pool->generation;
        batch *work = pool->open_batch;
        bool closing = pool->closing;
        if (work)
            pool->busy++;
        uv_mutex_unlock(&pool->lock);
        if (closing)
            return;
        if (!work)
            continue;
        take_tasks(work, self->worker);
        uv_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            uv_cond_signal(&pool->finished);
        uv_mutex_unlock(&pool->lock);
    }
}

/* Makes do with the threads that the system grants, down to none. */
static rt_pool *new_pool(int threads) {
    rt_pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(helper));
    if (!pool)
        return NULL;
    pool->owner = rt_process_id();
    uv_mutex_init(&pool->lock);
    uv_cond_init(&pool->posted);
    uv_cond_init(&pool->finished);
    while (pool->helper_count < threads - 1) {
        helper *next = &pool->helpers[pool->helper_count];
        *next = (helper){.pool = pool, .worker = pool->helper_count + 1};
        if (!rt_start_thread(&next->thread, serve, next))
            break;
        pool->helper_count++;
    }
    return pool;
}

static void post(rt_pool *pool, batch *work) {
    uv_mutex_lock(&pool->lock);
    pool->open_batch = work;
    pool->closing = work == NULL;
    pool->generation++;
    uv_cond_broadcast(&pool->posted);
    uv_mutex_unlock(&pool->lock);
}

void rt_pool_free(rt_pool *pool) {
    /* A forked child has the pool's memory but none of its threads. */
    if (pool && pool->owner == rt_process_id()) {
        post(pool, NULL);
        for (int i = 0; i < pool->helper_count; i++)
            uv_thread_join(&pool->helpers[i].thread);
        uv_cond_destroy(&pool->finished);
        uv_cond_destroy(&pool->posted);
        uv_mutex_destroy(&pool->lock);
    }
    free(pool);
}

static void await_helpers(retino_context *context, rt_pool *pool) {
    uv_mutex_lock(&pool->lock);
    pool->open_batch = NULL;
    uv_mutex_unlock(&pool->lock);

    double deadline = rt_seconds() + SPIN_SECONDS;
    while (pool->busy > 0 && rt_seconds() < deadline)
        rt_yield();
    while (pool->busy > 0) {
        uv_mutex_lock(&pool->lock);
        if (pool->busy > 0)
            uv_cond_timedwait(&pool->finished, &pool->lock, POLL_NANOSECONDS);
        uv_mutex_unlock(&pool->lock);
        rt_task_cancelled(context, 0);
    }
}

retino_status rt_parallel_stage(retino_context *context, const char *stage, int64_t count,
                                rt_task task, void *job) {
    if (stage)
        RT_CHECK(rt_progress(context, stage, 0));
    if (context->pool && (context->pool->owner != rt_process_id() ||
                          context->pool->helper_count >= context->threads)) {
        rt_pool_free(context->pool);
        context->pool = NULL;
    }
    bool is_shared = context->threads > 1 && count > 1 && rt_blas_has_room(context);
    if (!context->pool && is_shared)
        context->pool = new_pool(context->threads);

    batch work = {context, task, job, count, stage != NULL, 0};
    rt_pool *pool = is_shared ? context->pool : NULL;
    rt_blas_hold();
    if (pool)
        post(pool, &work);
    take_tasks(&work, 0);
    if (pool)
        await_helpers(context, pool);
    rt_blas_release();
    return rt_poll(context);
}

retino_status rt_parallel(retino_context *context, int64_t count, rt_task task, void *job) {
    return rt_parallel_stage(context, NULL, count, task, job);
}
