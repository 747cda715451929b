/* Errors, notes and progress, as the library's own code reports them. */
#ifndef RT_CORE_CONTEXT_H
#define RT_CORE_CONTEXT_H

#include "platform/limits.h"
#include "platform/system.h"

#include <retino/context.h>

#include <inttypes.h>
#include <stdatomic.h>

#define RT_MESSAGE_SIZE 1024
#define RT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RT_MAX(a, b) ((a) > (b) ? (a) : (b))
#define RT_COUNT_OF(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))
#define RT_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* For a function with a `status` variable and a `cleanup` label. */
#define RT_TRY(call)                                                                               \
    do {                                                                                           \
        status = (call);                                                                           \
        if (status != RETINO_OK)                                                                   \
            goto cleanup;                                                                          \
    } while (0)

/* For a function with nothing to clean up. */
#define RT_CHECK(call)                                                                             \
    do {                                                                                           \
        retino_status checked_ = (call);                                                           \
        if (checked_ != RETINO_OK)                                                                 \
            return checked_;                                                                       \
    } while (0)

/* Sets the message and evaluates to `status`. A macro, so that analysers see the value. */
#define RT_FAIL(context, status, ...) (rt_set_message(context, __VA_ARGS__), (status))

struct retino_context {
    char message[RT_MESSAGE_SIZE];
    rt_limits limits;
    int threads, blas_threads;
    int64_t memory_budget;
    bool is_budget_set;
    struct rt_pool *pool;
    struct rt_run_files *files; /* of io/stream/guard.c, in one block */

    retino_note_callback note;
    void *note_user;

    retino_progress_callback progress;
    void *progress_user;
    const char *stage;
    double fraction;
    double last_report;
    atomic_bool cancelled;
};

void rt_set_message(retino_context *context, const char *format, ...) RT_PRINTF(2);

/* Puts "prefix: " before the current message. */
void rt_prefix_message(retino_context *context, const char *format, ...) RT_PRINTF(2);

void rt_note(retino_context *context, retino_note_level level, const char *format, ...)
    RT_PRINTF(3);

/* Records where the work stands, and fails when the caller cancels. `stage` is a literal. */
retino_status rt_progress(retino_context *context, const char *stage, double fraction);

/* The same without news. */
retino_status rt_poll(retino_context *context);

/* The same, however recently the caller was asked: before a wait, or a step that is final. */
retino_status rt_poll_now(retino_context *context);

/* For long tasks inside rt_parallel(): true when the task should return early. */
bool rt_task_cancelled(retino_context *context, int worker);

/* "s" unless the count is 1. */
static inline const char *rt_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static inline int64_t rt_ceil_div(int64_t count, int64_t step) {
    return (count + step - 1) / step;
}

#endif
