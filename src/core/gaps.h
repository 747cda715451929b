/* Filling in missing values. */
#ifndef RT_CORE_GAPS_H
#define RT_CORE_GAPS_H

#include "core/model.h"
#include "core/source.h"

/* Puts fill[column] in place of each NaN, and returns how many there were. */
int64_t rt_fill_gaps(retino_type type, void *values, int64_t rows, int64_t columns,
                     const double *fill);

bool rt_has_gaps(retino_type type, const void *values, int64_t count);

typedef struct rt_filling {
    bool takes_means; /* the model's "mean" of each column; otherwise 0 */
    bool adds_absent; /* the model's named columns that the input lacks count as gaps */
} rt_filling;

/* The rows of `input`, which it borrows, with each gap filled. */
retino_status rt_filled_source(retino_context *context, const retino_model *model,
                               retino_source *input, rt_filling how, retino_source **source);

#endif
