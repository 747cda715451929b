/* A context holds a caller's threads, callbacks and last error.
 * Use a context from one thread at a time; separate contexts may run side by side. */
#ifndef RETINO_CONTEXT_H
#define RETINO_CONTEXT_H

#include "base.h"

typedef struct retino_context retino_context;

typedef enum retino_note_level {
    RETINO_NOTE = 0,
    RETINO_WARNING = 1
} retino_note_level;

/* Called on the caller's thread, about 20 times a second. `fraction` is negative when the end
 * is not known. Return false to cancel the work. */
typedef bool (*retino_progress_callback)(void *user, const char *stage, double fraction);

/* Called on the caller's thread. */
typedef void (*retino_note_callback)(void *user, retino_note_level level, const char *text);

/* Returns NULL when memory runs out. */
RETINO_API retino_context *retino_context_new(void);

/* Ends the context's threads and frees it. NULL is fine. */
RETINO_API void retino_context_free(retino_context *context);

/* Why the last failed call failed. */
RETINO_API const char *retino_context_message(const retino_context *context);

/* Sets the number of `threads`. 0, the default, takes every core the process may use, up to a
 * container's share of CPU time. Fewer are used where address space is short. Results do not depend
 * on the count. */
RETINO_API void retino_context_set_threads(retino_context *context, int64_t threads);

/* Bytes that work may take, beside buffers of a few megabytes. It takes a leaner route to stay
 * within them, or fails with RETINO_NO_MEMORY. With 0, the default, routes are chosen for 2 GiB, or
 * less where the process has less, and only work that the process cannot hold is refused. */
RETINO_API void retino_context_set_memory(retino_context *context, int64_t bytes);

/* `callback` hears how far long work is, and can cancel it. NULL turns that off. */
RETINO_API void retino_context_set_progress(retino_context *context,
                                            retino_progress_callback callback, void *user);

/* `callback` gets each note and warning. NULL drops them. */
RETINO_API void retino_context_set_notes(retino_context *context, retino_note_callback callback,
                                         void *user);

#endif
