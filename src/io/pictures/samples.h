/* Rows as the samples of pictures, in colour if the last of three axes is 3. 8- and 16-bit values
 * are kept; others are scaled from black to white. */
#ifndef RT_IO_PICTURES_SAMPLES_H
#define RT_IO_PICTURES_SAMPLES_H

#include "core/source.h"

typedef struct rt_samples {
    const retino_source *source;
    const char *format; /* as "PNG", for messages */
    int64_t width, height, channels;
    int depth;            /* in bits; the high byte comes first */
    atomic_llong clipped; /* values */
} rt_samples;

retino_status rt_plan_samples(retino_context *context, const retino_source *source,
                              const char *format, rt_samples *samples);

/* `values` is room for a row. Several threads may call this at once. */
void rt_row_to_samples(rt_samples *samples, const rt_block *block, int64_t row, double *values,
                       uint8_t *bytes);

/* Fails if many values of so many rows were clipped, and warns of a few. */
retino_status rt_judge_clipping(retino_context *context, const rt_samples *samples, int64_t rows);

#endif
