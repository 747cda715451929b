/* Takes out of a recording what would swamp its local correlations. */
#ifndef RT_LAYOUT_COLUMNS_CLEANING_H
#define RT_LAYOUT_COLUMNS_CLEANING_H

#include "core/source.h"

#include <retino/layout.h>

/* What a column was before it was cleaned. */
typedef struct rt_raw_column {
    double count, mean, squares, minimum, maximum;
} rt_raw_column;

/* The cleaned rows of `input`, which it borrows. */
retino_status rt_cleaned_source(retino_context *context, retino_source *input,
                                const retino_layout_options *options, retino_source **source);

/* Of the rows read so far; it lives as long as the source. */
const rt_raw_column *rt_raw_columns(const retino_source *cleaned);

#endif
