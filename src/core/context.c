#include "core/context.h"

#include "core/blas.h"
#include "core/pool.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_MEMORY_BUDGET 0x1p31
/* Where memory is scarce, the default budget is a share of what the program leaves. */
#define BUDGET_SHARE 0.75
#define LEAST_DEFAULT_BUDGET 0x1p24
#define PROGRAM_BYTES 0x1p25
#define PROGRAM_ADDRESS_SPACE 0x1p28 /* the libraries, and one buffer of OpenBLAS */
/* Of a limited address space, further threads' buffers may take this share. */
#define THREADS_SHARE 0.25
#define MOST_THREADS 256

const char *retino_version(void) {
    return RETINO_VERSION;
}

void retino_free(void *block) {
    free(block);
}

retino_context *retino_context_new(void) {
    retino_context *context = calloc(1, sizeof *context);
    if (context) {
        context->stage = "working";
        context->fraction = -1;
        context->limits = rt_find_limits();
        retino_context_set_threads(context, 0);
        retino_context_set_memory(context, 0);
    }
    return context;
}

void retino_context_free(retino_context *context) {
    if (!context)
        return;
    rt_pool_free(context->pool);
    rt_blas_unreserve(context);
    free(context->files);
    free(context);
}

const char *retino_context_message(const retino_context *context) {
    return context->message;
}

void retino_context_set_threads(retino_context *context, int64_t threads) {
    if (threads <= 0)
        threads = context->limits.cores;
    rt_pool_free(context->pool);
    context->pool = NULL;
    rt_blas_unreserve(context);
    double affordable = THREADS_SHARE * context->limits.address_space / RT_BLAS_BUFFER_BYTES;
    context->threads = (int)fmax(fmin((double)RT_MIN(threads, MOST_THREADS), affordable), 1);
}

static int64_t default_budget(const rt_limits *limits) {
    double room = fmin(fmin(limits->installed, limits->container) - PROGRAM_BYTES,
                       (1 - THREADS_SHARE) * (limits->address_space - PROGRAM_ADDRESS_SPACE));
    return (int64_t)fmax(fmin(BUDGET_SHARE * room, DEFAULT_MEMORY_BUDGET), LEAST_DEFAULT_BUDGET);
}

void retino_context_set_memory(retino_context *context, int64_t bytes) {
    context->is_budget_set = bytes > 0;
    context->memory_budget = bytes > 0 ? bytes : default_budget(&context->limits);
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
