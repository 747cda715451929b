/* The int16 samples that SpikeGLX and Open Ephys write, with their description in another file. */
#ifndef RT_IO_RECORDINGS_INTERLEAVED_H
#define RT_IO_RECORDINGS_INTERLEAVED_H

#include "layout/geometry/places.h"

#define RT_MOST_RECORDED 65536 /* channels */

typedef struct rt_channel_table {
    rt_arena arena;
    int64_t count;
    double rate;
    const char **names;
    bool *is_auxiliary;
    double *volts;         /* of one count; 0 where that is not known */
    retino_places *places; /* NULL when the files have none */
} rt_channel_table;

/* `count` may be any number that `file` gave. */
retino_status rt_new_channel_table(retino_context *context, const char *file, double count,
                                   rt_channel_table *table);
void rt_channel_table_free(rt_channel_table *table);

/* Adds a channel's contact to the table's places, in micrometres. */
retino_status rt_add_contact(retino_context *context, const char *file, rt_channel_table *table,
                             int64_t channel, double shank, double x, double y);

/* The source takes the table's places. */
retino_status rt_open_interleaved(retino_context *context, const char *path,
                                  rt_channel_table *table, retino_source **out);

#endif
