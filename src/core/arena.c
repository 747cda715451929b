#include "core/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* Faulting in small pages costs more than filling them, so large blocks ask for huge ones. */
static struct rt_arena_block *map_block(size_t bytes) {
    size_t used = (bytes + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE, size = bytes + 2 * HUGE_PAGE;
    struct rt_arena_block *block =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    block->mapped = size;
    madvise(rt_align_up(block + 1, HUGE_PAGE), used, MADV_HUGEPAGE);
    return block;
}

void *rt_allocate(retino_context *context, rt_arena *arena, int64_t rows, int64_t columns,
                  size_t element_size) {
    if (arena->status != RETINO_OK)
        return NULL;
    size_t bytes = 0;
    struct rt_arena_block *block = NULL;
    if (byte_count(rows, columns, element_size, &bytes))
        block = bytes >= HUGE_PAGE / 2 ? map_block(bytes) : calloc(1, bytes + CACHE_LINE);
    if (!block) {
        arena->status = out_of_memory(context, rows, columns, element_size);
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return rt_align_up(block + 1, block->mapped ? HUGE_PAGE : CACHE_LINE);
}

char *rt_copy_text(retino_context *context, rt_arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = RT_NEW(context, arena, char, (int64_t)size);
    return copy ? memcpy(copy, text, size) : NULL;
}

char **rt_copy_texts(retino_context *context, rt_arena *arena, const char *const *texts,
                     int64_t count) {
    if (!texts)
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
        next = stpcpy(next, texts[i]) + 1;
    }
    return copies;
}

void rt_arena_free(rt_arena *arena) {
    struct rt_arena_block *block = arena->blocks;
    *arena = (rt_arena){0};
    while (block) {
        struct rt_arena_block *next = block->next;
        if (block->mapped)
            munmap(block, block->mapped);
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
    if (buffer->data && bytes <= buffer->capacity)
        return RETINO_OK;
    bytes = RT_MAX(bytes, buffer->capacity + buffer->capacity / 2 + CACHE_LINE);
    void *grown = realloc(buffer->data, bytes);
    if (!grown)
        return out_of_memory(context, rows, columns, element_size);
    *buffer = (rt_buffer){grown, bytes};
    return RETINO_OK;
}

void rt_buffer_free(rt_buffer *buffer) {
    free(buffer->data);
    *buffer = (rt_buffer){0};
}
