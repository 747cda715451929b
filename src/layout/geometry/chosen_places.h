/* Maps, anchors and truths number all the channels of the input, whatever was left out. */
#ifndef RT_LAYOUT_GEOMETRY_CHOSEN_PLACES_H
#define RT_LAYOUT_GEOMETRY_CHOSEN_PLACES_H

#include "layout/geometry/place_columns.h"

/* Replaces `places` by a copy in the arena that numbers the `count` chosen columns from 0, and in
 * which the entries of the others name no column. A map may count from 1, and its entries for
 * channels that were not recorded lose their places. */
retino_status rt_renumber_places(retino_context *context, rt_arena *arena, rt_column_choice choice,
                                 int64_t count, bool is_map, const retino_places **places);

/* Replaces a template that has all the names by a copy in which only those have places. */
retino_status rt_keep_recorded_sites(retino_context *context, rt_arena *arena,
                                     const char *const *names, int64_t count,
                                     const retino_places **sites);

#endif
