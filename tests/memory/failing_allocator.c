#include "failing_allocator.h"

#include <errno.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_LIVE = 1 << 16,
    MOST_FRAMES = 12
};

static bool (*judge)(int64_t number);
static int64_t tried, live_count;
static uintptr_t live[MOST_LIVE]; /* inverted, or LeakSanitizer would take them for references */
static void *frames[MOST_FRAMES];
static int frame_count;
static uintptr_t paths[MOST_LIVE];
static int64_t path_count;

void watch_allocations(bool (*should_fail)(int64_t number)) {
    judge = should_fail;
    tried = live_count = path_count = frame_count = 0;
}

int64_t allocations_tried(void) {
    return tried;
}

int64_t allocations_not_freed(void) {
    return live_count;
}

bool is_new_call_path(void) {
    void *callers[2 * MOST_FRAMES];
    uintptr_t path = 0;
    for (int i = 0, count = backtrace(callers, 2 * MOST_FRAMES); i < count; i++)
        path = 1000003 * path + (uintptr_t)callers[i];
    for (int64_t i = 0; i < path_count; i++)
        if (paths[i] == path)
            return false;
    if (path_count < MOST_LIVE)
        paths[path_count++] = path;
    return true;
}

void print_failed_allocation(void) {
    backtrace_symbols_fd(frames, frame_count, STDERR_FILENO);
}

static bool fails(void) {
    tried++;
    if (!judge || !judge(tried))
        return false;
    frame_count = backtrace(frames, MOST_FRAMES);
    errno = ENOMEM;
    return true;
}

static void *remember(void *block) {
    if (!block || live_count == MOST_LIVE)
        abort();
    live[live_count++] = ~(uintptr_t)block;
    return block;
}

/* Blocks that another library made are not in the list. */
static void forget(const void *block) {
    for (int64_t i = live_count - 1; block && i >= 0; i--) {
        if (live[i] == ~(uintptr_t)block) {
            live[i] = live[--live_count];
            return;
        }
    }
}

/* The linker chooses these names. NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(type, name, ...)                                                                      \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size) {
    return fails() ? NULL : remember(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size) {
    return fails() ? NULL : remember(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size) {
    if (fails())
        return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

WRAP(void, free, void *block) {
    forget(block);
    __real_free(block);
}

WRAP(void *, mmap64, void *address, size_t size, int access, int flags, int file, off_t offset) {
    return fails() ? MAP_FAILED
                   : remember(__real_mmap64(address, size, access, flags, file, offset));
}

WRAP(int, munmap, void *block, size_t size) {
    forget(block);
    return __real_munmap(block, size);
}

/* NOLINTEND(bugprone-reserved-identifier) */
