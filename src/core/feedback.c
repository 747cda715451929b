/* What running work tells its caller through the context: messages, notes and progress. */
#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define REPORT_INTERVAL 0.05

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
