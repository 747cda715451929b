/* Finds the header of a text table, below any titles. */
#ifndef RT_IO_TEXT_TABLE_HEADER_H
#define RT_IO_TEXT_TABLE_HEADER_H

#include "io/text/dialect.h"

/* What the cells of one field look like over many records. */
typedef struct rt_field_tally {
    int32_t numbers, texts, missing, quoted;
    int32_t steps_of_one; /* numbers that are 1 more than the one above */
    double first, last;
} rt_field_tally;

/* Over the sample's records from `first` on. */
void rt_tally_fields(const rt_text_sample *sample, int first, int64_t fields,
                     rt_field_tally *tallies);

/* A few words among numbers are mistakes to report, and do not make a text column. */
static inline bool rt_is_text_field(const rt_field_tally *tally) {
    return tally->texts > 4 * tally->numbers;
}

typedef struct rt_table_top {
    int64_t fields;
    int header;       /* the record with the names, or -1 */
    bool is_short;    /* R's header, which has no name for the row names */
    int first_record; /* of the data */
} rt_table_top;

retino_status rt_find_header(retino_context *context, rt_arena *arena, const char *name,
                             const rt_text_sample *sample, const retino_read_options *options,
                             rt_table_top *top);

#endif
