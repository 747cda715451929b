/* Pairs the rows of two tables by the labels that name them. */
#ifndef RT_CORE_MATCHING_ROW_NAMES_H
#define RT_CORE_MATCHING_ROW_NAMES_H

#include "core/source.h"

/* All the labels of a table. */
typedef struct rt_row_names {
    const char *owner; /* for messages */
    int64_t rows, count;
    const char *const *headers;
    const char *const *labels; /* rows x count */
} rt_row_names;

static inline rt_row_names rt_names_in_table(const retino_source *source, const rt_table *table) {
    return (rt_row_names){source->name, table->rows, source->label_count, source->label_names,
                          table->labels.data};
}

/* Reads the labels of a source's remaining rows, and goes back to where it was. */
retino_status rt_read_row_names(retino_context *context, rt_arena *arena, retino_source *source,
                                rt_row_names *names);

/* Gives each wanted row its row among the given ones, or NULL where they go by position: because
 * the names agree with that, or because no label names the rows of both. */
retino_status rt_match_rows(retino_context *context, rt_arena *arena, rt_row_names wanted,
                            rt_row_names given, int32_t **order);

/* Puts the rows of a table that was read from `source` in the wanted order. */
retino_status rt_align_table(retino_context *context, rt_row_names wanted,
                             const retino_source *source, rt_table *table);

/* The same as a source, which reads the rest of `source` and borrows its names. */
retino_status rt_align_rows(retino_context *context, rt_row_names wanted, retino_source *source,
                            retino_source **aligned);

#endif
