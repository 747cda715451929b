/* The steps of a check, from a table's correlations to its faults. */
#ifndef RT_CHECK_EXAMINE_H
#define RT_CHECK_EXAMINE_H

#include "check/check.h"
#include "layout/table.h"

/* The check borrows from the table. */
retino_status rt_examine(retino_context *context, rt_arena *arena, const rt_table_summary *table,
                         const retino_places *map, const retino_layout_options *options,
                         rt_check *self);

#endif
