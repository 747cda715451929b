/* Sources made from other sources, which they own even when they fail. */
#ifndef RT_IO_ADAPTERS_ADAPTERS_H
#define RT_IO_ADAPTERS_ADAPTERS_H

#include "core/source.h"

#include <retino/files.h>

retino_status rt_chain(retino_context *context, retino_source **parts, int64_t count,
                       retino_source **source);
retino_status rt_select_columns(retino_context *context, retino_source *table,
                                const retino_read_options *options, retino_source **source);
/* --rows START:STOP[:STEP] and --columns LIST. */
retino_status rt_slice_rows(retino_context *context, retino_source *table, const char *slice,
                            retino_source **source);
retino_status rt_choose_columns(retino_context *context, retino_source *table, const char *list,
                                retino_source **source);

#define RT_MOST_FILLS 8

/* How stored numbers stand for values: stored x factor x the column's factor + offset. */
typedef struct rt_value_code {
    double factor, offset;
    const double *column_factors; /* may be NULL; they are copied */
    bool is_unsigned;             /* though the type has a sign */
    int fill_count;
    double fills[RT_MOST_FILLS]; /* stored numbers that mean a gap */
    bool has_range;
    double valid[2]; /* the least and the greatest stored number that is no gap */
} rt_value_code;

/* Gives the table itself where the code changes nothing. */
retino_status rt_decode_values(retino_context *context, retino_source *table,
                               const rt_value_code *code, retino_source **source);

/* Of an array's three axes, one becomes the columns and the other two the rows. */
retino_status rt_join_shots(retino_context *context, retino_source *array, int64_t channel_axis,
                            retino_source **source);

retino_status rt_transpose(retino_context *context, retino_source *table, retino_source **source);

#endif
