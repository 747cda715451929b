/* Filling in missing values. */
#ifndef RT_CORE_GAPS_H
#define RT_CORE_GAPS_H

#include "core/model.h"
#include "core/source.h"

/* Puts fill[column] in place of each NaN, and returns how many there were. */
int64_t rt_fill_gaps(retino_type type, void *values, int64_t rows, int64_t columns,
                     const double *fill);

/* The rows of `input`, which it borrows, with each gap set to the model's "mean" of that column,
 * or to 0. */
retino_status rt_filled_source(retino_context *context, const retino_model *model,
                               retino_source *input, bool with_means, retino_source **source);

#endif
