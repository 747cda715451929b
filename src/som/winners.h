/* Finds each row's best unit, by matrix products over bands of rows. */
#ifndef RT_SOM_WINNERS_H
#define RT_SOM_WINNERS_H

#include "core/source.h"
#include "kernels/kernels.h"
#include "som/map.h"

typedef struct rt_winner {
    int32_t unit, second; /* -1 for a row of nothing but gaps, or a map of one unit */
    bool has_gaps, is_refused;
    double distance;
} rt_winner;

typedef struct rt_matcher {
    rt_map map;
    retino_source *source;
    int32_t *order;
    /* Without this only `unit` is set, and rounding may decide between close units. */
    bool is_exact;
    float *codebook, *squares, *lengths, longest; /* working values, squared, and summed by unit */
    double *scale;
    const rt_kernels *kernels;
    int64_t band, stride; /* rows in a task, and scores for each */
    rt_buffer scratch, values, winners;
    rt_block block;
} rt_matcher;

retino_status rt_matcher_open(retino_context *context, rt_arena *arena, const retino_model *model,
                              retino_source *source, rt_matcher *self);
void rt_matcher_close(rt_matcher *self);

/* Reads a block. `winners` gets an rt_winner per row, and `values` the working values as floats,
 * with NaN for a gap. */
retino_status rt_match_block(retino_context *context, rt_matcher *self, int64_t most_rows);

#endif
