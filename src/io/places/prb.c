/* A .prb has a group for each shank, with its channels, and the geometry by channel. */
#include "io/places/places_files.h"
#include "io/places/python_literal.h"

#include <math.h>
#include <stdio.h>

static double number_at(const json_t *array, size_t index) {
    const json_t *item = json_array_get(array, index);
    return json_is_number(item) ? json_number_value(item) : NAN;
}

static retino_status read_group(retino_context *context, const char *name, const json_t *group,
                                int shank, retino_places *probe) {
    const json_t *channels = json_object_get(group, "channels");
    const json_t *geometry = json_object_get(group, "geometry");
    if (!json_is_array(channels) || !geometry)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s: group %d needs 'channels' and 'geometry'",
                       name, shank);
    for (size_t i = 0; i < json_array_size(channels); i++) {
        double channel = number_at(channels, i);
        char key[32];
        snprintf(key, sizeof key, "%.15g", channel);
        const json_t *place = NULL;
        if (channel >= 0 && channel <= RETINO_MAX_COLUMNS)
            place = json_is_array(geometry) ? json_array_get(geometry, (size_t)channel)
                                            : json_object_get(geometry, key);
        if (json_array_size(place) != 2)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: the geometry of group %d gives channel %s no (x, y)", name, shank,
                           key);
        RT_CHECK(rt_add_probe_contact(context, probe, (int64_t)channel, channel, shank,
                                      number_at(place, 0), number_at(place, 1)));
    }
    return RETINO_OK;
}

retino_status rt_read_prb(retino_context *context, rt_stream *stream, retino_places **places) {
    retino_status status;
    rt_buffer text = {0};
    json_t *groups = NULL;
    rt_arena arena = {0};
    size_t count = 0;
    RT_TRY(rt_stream_read_text(context, stream, &text));
    RT_TRY(rt_read_python_value(context, stream->name, text.data, "channel_groups", &groups));
    *places = rt_new_probe(context, stream->name, "channel");
    RT_TRY(*places ? RETINO_OK : RETINO_NO_MEMORY);
    const char **keys = RT_NEW(context, &arena, const char *, (int64_t)json_object_size(groups));
    int32_t *shanks = RT_NEW(context, &arena, int32_t, (int64_t)json_object_size(groups));
    RT_TRY(arena.status);
    for (void *at = json_object_iter(groups); at; at = json_object_iter_next(groups, at))
        keys[count++] = json_object_iter_key(at);
    RT_TRY(rt_number_shanks(context, keys, (int64_t)count, shanks));
    for (size_t i = 0; i < count; i++)
        RT_TRY(read_group(context, stream->name, json_object_get(groups, keys[i]), shanks[i],
                          *places));
    if ((*places)->count == 0)
        status = RT_FAIL(context, RETINO_BAD_INPUT, "%s: channel_groups has no group with channels",
                         stream->name);
cleanup:
    json_decref(groups);
    rt_arena_free(&arena);
    rt_buffer_free(&text);
    return status;
}
