/* Counts the kinds of cell in each field of a text table's first records. */
#ifndef RT_IO_TABLES_TALLY_H
#define RT_IO_TABLES_TALLY_H

#include "io/text/dialect.h"

/* What the cells of one field look like over many records. */
typedef struct rt_field_tally {
    int32_t numbers, texts, missing, quoted, fractions;
    int32_t rises, steps_of_one; /* numbers that are more, and 1 more, than the one above */
    double first, last, least_step, greatest_step;
} rt_field_tally;

/* Over the sample's records from `first` on. */
void rt_tally_fields(const rt_text_sample *sample, int first, int64_t fields,
                     rt_field_tally *tallies);

/* A few words among numbers are mistakes to report, and do not make a text column. */
static inline bool rt_is_text_field(const rt_field_tally *tally) {
    return tally->texts > 4 * tally->numbers;
}

#endif
