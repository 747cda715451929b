/* The header of a data frame whose columns were numbered, and then shuffled. */
#ifndef RT_IO_TABLES_NUMBERED_HEADER_H
#define RT_IO_TABLES_NUMBERED_HEADER_H

#include "io/tables/tally.h"
#include "numeric/ranking.h"

typedef enum rt_row_kind {
    RT_ROW_OF_DATA,
    RT_ROW_OF_NAMES,
    RT_ROW_UNCLEAR
} rt_row_kind;

/* Judges one record of the sample against those below it. `body` and `scratch` have an entry per
 * field. */
rt_row_kind rt_judge_numbering(const rt_text_sample *sample, int index, int64_t fields,
                               const rt_field_tally *body, rt_keyed *scratch);

/* Whether the record's numbers are the names that the options expect, in any order. */
retino_status rt_repeats_names(retino_context *context, rt_arena *scratch,
                               const rt_text_sample *sample, int index,
                               const retino_read_options *options, bool *repeats);

/* Whether its numbers, once sorted, are evenly spaced as wavelengths are, unlike the next row's. */
retino_status rt_is_shuffled_scale(retino_context *context, rt_arena *scratch,
                                   const rt_text_sample *sample, int index, bool *is_scale);

#endif
