/* Maps, anchors and truths number the columns of the input, also where --columns chose some. */
#ifndef RT_LAYOUT_GEOMETRY_CHOSEN_PLACES_H
#define RT_LAYOUT_GEOMETRY_CHOSEN_PLACES_H

#include "core/source.h"
#include "layout/geometry/places.h"

/* Replaces `places` by a copy in the arena that numbers the `count` chosen columns from 0, and in
 * which the entries of the others name no column. Without a choice or places it does nothing. */
retino_status rt_renumber_places(retino_context *context, rt_arena *arena,
                                 const rt_column_choice *choice, int64_t count,
                                 bool may_count_from_one, const retino_places **places);

#endif
