#include "stats/row_sample.h"

#include "numeric/ranking.h"

#include <string.h>

void rt_row_sample_init(rt_row_sample *sample, size_t row_bytes, int64_t capacity) {
    *sample = (rt_row_sample){.row_bytes = row_bytes, .capacity = capacity, .ceiling = UINT64_MAX};
}

void rt_row_sample_free(rt_row_sample *sample) {
    rt_buffer_free(&sample->rows);
    rt_buffer_free(&sample->keys);
}

static char *row_at(const rt_row_sample *sample, int64_t slot) {
    return (char *)sample->rows.data + (size_t)slot * sample->row_bytes;
}

static rt_keyed *slots_by_key(retino_context *context, rt_arena *arena,
                              const rt_row_sample *sample) {
    rt_keyed *slots = RT_NEW(context, arena, rt_keyed, sample->count);
    if (!slots)
        return NULL;
    for (int64_t slot = 0; slot < sample->count; slot++)
        slots[slot] = (rt_keyed){((const uint64_t *)sample->keys.data)[slot], slot};
    rt_sort_keyed(slots, sample->count);
    return slots;
}

retino_status rt_row_sample_trim(retino_context *context, rt_row_sample *sample) {
    if (sample->count <= sample->capacity)
        return RETINO_OK;
    rt_arena arena = {0};
    const rt_keyed *slots = slots_by_key(context, &arena, sample);
    if (!slots)
        return RETINO_NO_MEMORY;

    /* Keepers beyond the capacity move into the slots of the rows that leave. */
    const rt_keyed *leaver = slots + sample->capacity;
    for (const rt_keyed *keeper = slots; keeper < slots + sample->capacity; keeper++) {
        if (keeper->index < sample->capacity)
            continue;
        while (leaver->index >= sample->capacity)
            leaver++;
        memcpy(row_at(sample, leaver->index), row_at(sample, keeper->index), sample->row_bytes);
        ((uint64_t *)sample->keys.data)[leaver->index] = keeper->key;
        leaver++;
    }
    sample->count = sample->capacity;
    sample->ceiling = slots[sample->capacity - 1].key;
    rt_arena_free(&arena);
    return RETINO_OK;
}

retino_status rt_row_sample_offer(retino_context *context, rt_row_sample *sample, uint64_t key,
                                  const void *row) {
    if (key > sample->ceiling)
        return RETINO_OK;
    RT_CHECK(rt_buffer_reserve(context, &sample->rows, sample->count + 1, 1, sample->row_bytes));
    RT_CHECK(rt_buffer_reserve(context, &sample->keys, sample->count + 1, 1, sizeof key));
    memcpy(row_at(sample, sample->count), row, sample->row_bytes);
    ((uint64_t *)sample->keys.data)[sample->count++] = key;
    bool overfull = sample->count > sample->capacity + sample->capacity / 2;
    return overfull ? rt_row_sample_trim(context, sample) : RETINO_OK;
}

const void **rt_row_sample_rows(retino_context *context, rt_arena *arena,
                                const rt_row_sample *sample) {
    const rt_keyed *slots = slots_by_key(context, arena, sample);
    const void **rows = RT_NEW(context, arena, const void *, sample->count);
    if (!slots || !rows)
        return NULL;
    for (int64_t i = 0; i < sample->count; i++)
        rows[i] = row_at(sample, slots[i].index);
    return rows;
}
