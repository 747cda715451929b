/* Finds a channel by its electrode's name, which recorders pad, recase and add to. */
#ifndef RT_LAYOUT_GEOMETRY_CHANNEL_NAMES_H
#define RT_LAYOUT_GEOMETRY_CHANNEL_NAMES_H

#include "core/names.h"

typedef struct rt_channel_names {
    rt_name_index exact;
    rt_name_index loose;   /* "Fc5." is fc5 */
    rt_name_index bare;    /* and so is "EEG FC5-LE" */
    const char *reference; /* that most of the names end in, as "-Cz"; or "" */
} rt_channel_names;

retino_status rt_index_channels(retino_context *context, rt_arena *arena, const char *const *names,
                                int64_t count, rt_channel_names *index);

/* -1 when no channel has the name, and -2 when several do. An empty index has none. */
int32_t rt_find_channel(const rt_channel_names *index, const char *name);

#endif
