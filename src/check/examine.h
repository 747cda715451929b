/* The steps of a check, from a table's correlations to its faults. Each check borrows from its
 * table. */
#ifndef RT_CHECK_EXAMINE_H
#define RT_CHECK_EXAMINE_H

#include "check/findings/state.h"
#include "layout/table.h"

/* Reads the map, and sets aside the channels that are clipped or flat for a time. */
retino_status rt_begin_check(retino_context *context, rt_arena *arena,
                             const rt_table_summary *table, const retino_places *map,
                             const retino_layout_options *options, rt_check *self);

/* Begins a check of a part of the rows. It has the map that the whole was given, and the columns
 * that are sound in the whole. */
retino_status rt_begin_period(retino_context *context, const rt_table_summary *table,
                              const rt_check *whole, const retino_layout_options *options,
                              rt_check *self);

/* Sets dead, noisy and bridged columns aside, corrects the map, and finds the inverted ones. With
 * `is_hasty`, a quick search must do. */
retino_status rt_examine(retino_context *context, const rt_table_summary *table,
                         const retino_layout_options *options, bool is_hasty, rt_check *self);

#endif
