/* The header of a data frame whose columns were numbered, and then shuffled. */
#ifndef RT_IO_TEXT_NUMBERED_HEADER_H
#define RT_IO_TEXT_NUMBERED_HEADER_H

#include "io/text/tally.h"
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

#endif
