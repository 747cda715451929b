#include "core/arena.h"

#include "platform/text.h"

#include <stdlib.h>
#include <string.h>

/* AddressSanitizer knows the bounds and the leaks of heap blocks only. Under it nothing is mapped,
 * and the padding is fenced off, so that just the bytes that were asked for can be touched. */
#ifdef RT_SANITIZE_ADDRESS
#include <sanitizer/asan_interface.h>
#define MAPS_LARGE_BLOCKS false
#define LEAST_FENCE 16 /* bytes between a block's header and its data */
#define FENCE(begin, end) __asan_poison_memory_region(begin, (size_t)((end) - (begin)))
#define UNFENCE(begin, end) __asan_unpoison_memory_region(begin, (size_t)((end) - (begin)))
#else
#define MAPS_LARGE_BLOCKS true
#define LEAST_FENCE 0
#define FENCE(begin, end) ((void)(begin), (void)(end))
#define UNFENCE(begin, end) ((void)(begin), (void)(end))
#endif

#define CACHE_LINE 64
#define HUGE_PAGE ((size_t)2 << 20)
#define GIB 1073741824.0

struct rt_arena_block {
    struct rt_arena_block *next;
    size_t mapped; /* 0 for a block from calloc() */
};

static bool byte_count(int64_t rows, int64_t columns, size_t element_size, size_t *bytes) {
    return rows >= 0 && columns >= 0 && !__builtin_mul_overflow(rows, columns, bytes) &&
           !__builtin_mul_overflow(*bytes, element_size, bytes) && *bytes < SIZE_MAX / 4;
}

static retino_status out_of_memory(retino_context *context, int64_t rows, int64_t columns,
                                   size_t element_size) {
    return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory: cannot get %.3g GiB",
                   (double)rows * (double)columns * (double)element_size / GIB);
}

static char *data_of(struct rt_arena_block *block) {
    return rt_align_up((char *)(block + 1) + LEAST_FENCE, block->mapped ? HUGE_PAGE : CACHE_LINE);
}

/* Faulting in small pages costs more than filling them, so large blocks ask for huge ones. */
static struct rt_arena_block *map_block(size_t bytes) {
    size_t used = (bytes + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE, size = bytes + 2 * HUGE_PAGE;
    struct rt_arena_block *block = rt_map_pages(size);
    if (!block)
        return NULL;
    block->mapped = size;
    rt_prefer_huge_pages(data_of(block), used);
    return block;
}

static struct rt_arena_block *heap_block(size_t bytes) {
    size_t size = sizeof(struct rt_arena_block) + LEAST_FENCE + CACHE_LINE + bytes;
    struct rt_arena_block *block = calloc(1, size);
    if (!block)
        return NULL;
    char *data = data_of(block);
    FENCE((char *)(block + 1), data);
    FENCE(data + bytes, (char *)block + size);
    return block;
}

void *rt_allocate(retino_context *context, rt_arena *arena, int64_t rows, int64_t columns,
                  size_t element_size) {
    if (arena->status != RETINO_OK)
        return NULL;
    size_t bytes = 0;
    struct rt_arena_block *block = NULL;
    if (byte_count(rows, columns, element_size, &bytes))
        block = MAPS_LARGE_BLOCKS && bytes >= HUGE_PAGE / 2 ? map_block(bytes) : heap_block(bytes);
    if (!block) {
        arena->status = out_of_memory(context, rows, columns, element_size);
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return data_of(block);
}

char *rt_copy_text(retino_context *context, rt_arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = RT_NEW(context, arena, char, (int64_t)size);
    return copy ? memcpy(copy, text, size) : NULL;
}

char **rt_copy_texts(retino_context *context, rt_arena *arena, const char *const *texts,
                     int64_t count) {
    if (!texts || arena->status != RETINO_OK) /* then some of the texts may be missing */
        return NULL;
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total += (int64_t)strlen(texts[i]) + 1;
    char **copies = RT_NEW(context, arena, char *, count);
    char *next = RT_NEW(context, arena, char, total);
    if (!copies || !next)
        return NULL;
    for (int64_t i = 0; i < count; i++) {
        copies[i] = next;
        next = rt_put_text(next, texts[i]) + 1;
    }
    return copies;
}

void rt_arena_adopt(rt_arena *arena, rt_arena *other) {
    struct rt_arena_block **end = &arena->blocks;
    while (*end)
        end = &(*end)->next;
    *end = other->blocks;
    other->blocks = NULL;
}

void rt_arena_free(rt_arena *arena) {
    struct rt_arena_block *block = arena->blocks;
    *arena = (rt_arena){0};
    while (block) {
        struct rt_arena_block *next = block->next;
        if (block->mapped)
            rt_unmap_pages(block, block->mapped);
        else
            free(block);
        block = next;
    }
}

retino_status rt_buffer_reserve(retino_context *context, rt_buffer *buffer, int64_t rows,
                                int64_t columns, size_t element_size) {
    size_t bytes = 0;
    if (!byte_count(rows, columns, element_size, &bytes))
        return out_of_memory(context, rows, columns, element_size);
    if (!buffer->data || bytes > buffer->capacity) {
        size_t capacity = RT_MAX(bytes, buffer->capacity + buffer->capacity / 2 + CACHE_LINE);
        void *grown = realloc(buffer->data, capacity);
        if (!grown)
            return out_of_memory(context, rows, columns, element_size);
        *buffer = (rt_buffer){.data = grown, .size = capacity, .capacity = capacity};
    }
    char *data = buffer->data;
    FENCE(data + bytes, data + RT_MAX(bytes, buffer->size));
    UNFENCE(data + RT_MIN(bytes, buffer->size), data + bytes);
    buffer->size = bytes;
    return RETINO_OK;
}

void rt_buffer_free(rt_buffer *buffer) {
    free(buffer->data);
    *buffer = (rt_buffer){0};
}
