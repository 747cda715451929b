#include "io/recordings/interleaved.h"

#include "core/shape.h"
#include "io/arrays/array_source.h"

#include <math.h>

retino_status rt_new_channel_table(retino_context *context, const char *file, double count,
                                   rt_channel_table *table) {
    if (!(count >= 1 && count <= RT_MOST_RECORDED && count == floor(count)))
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no count of channels from 1 to %d", file,
                       RT_MOST_RECORDED);
    table->count = (int64_t)count;
    table->names = RT_NEW(context, &table->arena, const char *, table->count);
    table->is_auxiliary = RT_NEW(context, &table->arena, bool, table->count);
    table->volts = RT_NEW(context, &table->arena, double, table->count);
    return table->arena.status;
}

void rt_channel_table_free(rt_channel_table *table) {
    retino_places_free(table->places);
    rt_arena_free(&table->arena);
}

retino_status rt_add_contact(retino_context *context, const char *file, rt_channel_table *table,
                             int64_t channel, double shank, double x, double y) {
    if (!table->places && !(table->places = rt_new_probe(context, file, "channel")))
        return RETINO_NO_MEMORY;
    return rt_add_probe_contact(context, table->places, channel, (double)channel, shank, x, y);
}

retino_status rt_open_interleaved(retino_context *context, const char *path,
                                  rt_channel_table *table, retino_source **out) {
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, path, false, &stream));
    /* A recording that was cut off may end within a sample. */
    int64_t rows = stream->size < 0 ? -1 : stream->size / (table->count * 2);
    rt_array_form form = {RETINO_INT16, rt_shape_2d(rows, table->count), RT_BIG_ENDIAN,
                          .may_go_on = true};
    retino_source *source;
    RT_CHECK(rt_open_array(context, stream, &form, &source));
    bool *is_auxiliary = RT_NEW(context, &source->arena, bool, table->count);
    double *volts = RT_NEW(context, &source->arena, double, table->count);
    retino_status status = retino_source_set_column_names(context, source, table->names);
    if (status == RETINO_OK && memchr(table->is_auxiliary, true, (size_t)table->count))
        source->is_auxiliary = memcpy(is_auxiliary, table->is_auxiliary, (size_t)table->count);
    if (status == RETINO_OK)
        source->unit = memcpy(volts, table->volts, sizeof *volts * (size_t)table->count);
    retino_source_set_rate(source, table->rate);
    rt_give_places(source, table->places);
    table->places = NULL;
    return rt_source_deliver(status, source, out);
}
