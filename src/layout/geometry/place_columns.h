/* Which column each entry of a map, of anchors or of a truth stands for. */
#ifndef RT_LAYOUT_GEOMETRY_PLACE_COLUMNS_H
#define RT_LAYOUT_GEOMETRY_PLACE_COLUMNS_H

#include "layout/geometry/places.h"

#define RT_NOT_RECORDED (-2)

typedef struct rt_column_list {
    int64_t count;
    const char *const *names; /* may be NULL */
    const char *owner;        /* as "the model" */
    bool may_count_from_one;
    bool may_lack_names; /* of the entries, which are then RT_NOT_RECORDED */
} rt_column_list;

/* Gives each entry its column, by name where both sides have names, or -1 for an entry that names
 * none. */
retino_status rt_identify_columns(retino_context *context, rt_arena *arena,
                                  const retino_places *places, rt_column_list columns,
                                  int32_t **column_of);

#endif
