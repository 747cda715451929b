/* The rows whose indices hash lowest: the same sample however the table is cut up. */
#ifndef RT_STATS_ROW_SAMPLE_H
#define RT_STATS_ROW_SAMPLE_H

#include "core/arena.h"

typedef struct rt_row_sample {
    size_t row_bytes;
    int64_t capacity;
    int64_t count;    /* may pass the capacity until the next trim */
    uint64_t ceiling; /* the highest key that can still get in */
    rt_buffer rows, keys;
} rt_row_sample;

void rt_row_sample_init(rt_row_sample *sample, size_t row_bytes, int64_t capacity);
void rt_row_sample_free(rt_row_sample *sample);

retino_status rt_row_sample_offer(retino_context *context, rt_row_sample *sample, uint64_t key,
                                  const void *row);

/* Drops what lies over the capacity. */
retino_status rt_row_sample_trim(retino_context *context, rt_row_sample *sample);

/* The rows of a trimmed sample, lowest key first. NULL when the arena fails. */
const void **rt_row_sample_rows(retino_context *context, rt_arena *arena,
                                const rt_row_sample *sample);

#endif
