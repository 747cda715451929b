/* A sample of a recording that keeps its order in time: stretches of rows, evenly spread over it.
 * Its size does not grow with the rows. */
#ifndef RT_LAYOUT_VIEWS_TIME_SAMPLE_H
#define RT_LAYOUT_VIEWS_TIME_SAMPLE_H

#include "core/source.h"

/* Resolves a two-thousandth of the sample rate. */
#define RT_STRETCH_ROWS 2048
/* The lowest band then has as many values as most arrays have columns. */
#define RT_MOST_STRETCHES 16

typedef struct rt_time_sample {
    rt_buffer rows; /* in the source's type; only the last stretch may be short */
    size_t row_bytes;
    int64_t row_count;
    int64_t stride; /* one in so many of the source's stretches was kept */
    int64_t first_row[RT_MOST_STRETCHES], row_step; /* in the user's input */
} rt_time_sample;

/* The rows of `input`, which it borrows, as they are. It fills the zeroed `stretches` as they pass,
 * unless the memory has no room for one. The caller frees their `rows`. */
retino_status rt_sampling_source(retino_context *context, retino_source *input,
                                 rt_time_sample *stretches, retino_source **source);

static inline const void *rt_stretch_row(const rt_time_sample *stretches, int64_t row) {
    return (const char *)stretches->rows.data + (size_t)row * stretches->row_bytes;
}

#endif
