/* Finds the header of a text table, below any titles. */
#ifndef RT_IO_TABLES_TABLE_HEADER_H
#define RT_IO_TABLES_TABLE_HEADER_H

#include "io/tables/tally.h"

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
