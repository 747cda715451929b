#include "core/context.h"

#include "core/pool.h"

#include <sched.h>
#include <stdlib.h>

#define DEFAULT_MEMORY_BUDGET (INT64_C(2) << 30)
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
