#include "core/context.h"

#include "core/pool.h"

#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DEFAULT_MEMORY_BUDGET (INT64_C(2) << 30)
#define REPORT_INTERVAL 0.05
#define MOST_THREADS 256

const char *retino_version(void) {
    return RETINO_VERSION;
}

static int usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

retino_context *retino_context_new(void) {
    retino_context *context = calloc(1, sizeof *context);
    if (context) {
        context->stage = "working";
        context->fraction = -1;
        retino_context_set_threads(context, 0);
        retino_context_set_memory(context, 0);
    }
    return context;
}

void retino_context_free(retino_context *context) {
    if (context)
        rt_pool_free(context->pool);
    free(context);
}

const char *retino_context_message(const retino_context *context) {
    return context->message;
}

void retino_context_set_threads(retino_context *context, int64_t threads) {
    if (threads <= 0)
        threads = usable_cores();
    rt_pool_free(context->pool);
    context->pool = NULL;
    context->threads = (int)RT_MIN(threads, MOST_THREADS);
}

void retino_context_set_memory(retino_context *context, int64_t bytes) {
    context->memory_budget = bytes > 0 ? bytes : DEFAULT_MEMORY_BUDGET;
}

void retino_context_set_progress(retino_context *context, retino_progress_callback callback,
                                 void *user) {
    context->progress = callback;
    context->progress_user = user;
    context->last_report = 0;
}

void retino_context_set_notes(retino_context *context, retino_note_callback callback, void *user) {
    context->note = callback;
    context->note_user = user;
}

void rt_set_message(retino_context *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
}

void rt_prefix_message(retino_context *context, const char *format, ...) {
    char prefix[RT_MESSAGE_SIZE], cause[RT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    memcpy(cause, context->message, sizeof cause);
    rt_set_message(context, "%s: %s", prefix, cause);
}

void rt_note(retino_context *context, retino_note_level level, const char *format, ...) {
    if (!context->note)
        return;
    char text[RT_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    context->note(context->note_user, level, text);
}

double rt_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool rt_task_cancelled(retino_context *context, int worker) {
    if (worker == 0 && context->progress && !atomic_load(&context->cancelled)) {
        double now = rt_seconds();
        if (now - context->last_report >= REPORT_INTERVAL) {
            context->last_report = now;
            if (!context->progress(context->progress_user, context->stage, context->fraction))
                atomic_store(&context->cancelled, true);
        }
    }
    return atomic_load(&context->cancelled);
}

retino_status rt_poll(retino_context *context) {
    if (!rt_task_cancelled(context, 0))
        return RETINO_OK;
    /* The status carries the news from here on, and the context can be used again. */
    atomic_store(&context->cancelled, false);
    return RT_FAIL(context, RETINO_CANCELLED, "interrupted");
}

retino_status rt_poll_now(retino_context *context) {
    context->last_report = 0;
    return rt_poll(context);
}

retino_status rt_progress(retino_context *context, const char *stage, double fraction) {
    context->stage = stage;
    context->fraction = fraction;
    return rt_poll(context);
}
