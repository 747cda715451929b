/* A table with a row for each pair: two names and a distance. */
#ifndef RT_IO_DISTANCES_PAIR_LIST_H
#define RT_IO_DISTANCES_PAIR_LIST_H

#include "core/source.h"

/* Makes a sparse source of a table that lists pairs, or leaves NULL if it does not. */
retino_status rt_read_pair_list(retino_context *context, const retino_source *listed,
                                const rt_table *table, const double *values,
                                retino_source **source);

/* A number as a name. NULL when memory runs out. */
const char *rt_number_as_name(retino_context *context, rt_arena *arena, double number);

#endif
