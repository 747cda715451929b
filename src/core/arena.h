/* Checked allocation. An arena owns many blocks and frees them together. Its first failure sticks,
 * so a run of allocations needs one test of `status`, before any of them is used. */
#ifndef RT_CORE_ARENA_H
#define RT_CORE_ARENA_H

#include "core/memory.h"

typedef struct rt_arena {
    struct rt_arena_block *blocks;
    retino_status status;
} rt_arena;

/* Zeroed and aligned to a cache line. NULL on failure. */
void *rt_allocate(retino_context *context, rt_arena *arena, int64_t rows, int64_t columns,
                  size_t element_size);

#define RT_NEW(context, arena, type, count)                                                        \
    ((type *)rt_allocate(context, arena, count, 1, sizeof(type)))
#define RT_NEW_2D(context, arena, type, rows, columns)                                             \
    ((type *)rt_allocate(context, arena, rows, columns, sizeof(type)))

char *rt_copy_text(retino_context *context, rt_arena *arena, const char *text);

/* NULL gives NULL. */
char **rt_copy_texts(retino_context *context, rt_arena *arena, const char *const *texts,
                     int64_t count);

/* Moves the other's blocks into the arena. */
void rt_arena_adopt(rt_arena *arena, rt_arena *other);

/* The arena may lie in one of its own blocks. */
void rt_arena_free(rt_arena *arena);

static inline char *rt_align_up(void *address, size_t alignment) {
    return (char *)address + (alignment - (uintptr_t)address % alignment) % alignment;
}

/* A block that grows. Its new bytes are not zeroed, and only the bytes that were reserved last may
 * be used. */
typedef struct rt_buffer {
    void *data;
    size_t size, capacity;
} rt_buffer;

retino_status rt_buffer_reserve(retino_context *context, rt_buffer *buffer, int64_t rows,
                                int64_t columns, size_t element_size);
void rt_buffer_free(rt_buffer *buffer);

#endif
