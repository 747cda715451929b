/* Kilosort's chanMap.mat has a list for each property of the channels, and counts from 1. */
#include "core/names.h"
#include "core/types.h"
#include "io/detect.h"
#include "io/places/places_files.h"

#include <math.h>
#include <stdio.h>

enum {
    CHANNELS,
    X,
    Y,
    SHANKS, /* from here on, a list may be absent */
    CONNECTED,
    LISTS
};

typedef struct list {
    double *values;
    int64_t count;
} list;

static retino_status read_list(retino_context *context, rt_arena *arena, const char *path,
                               const char *name, list *out) {
    retino_status status;
    retino_read_options options;
    retino_read_options_init(&options, sizeof options);
    options.key = name;
    retino_source *source;
    rt_block block;
    RT_CHECK(rt_open_file(context, path, &options, &source));
    int64_t count = RT_MAX(source->rows, source->columns);
    if (RT_MIN(source->rows, source->columns) != 1 || count > RETINO_MAX_COLUMNS)
        RT_TRY(RT_FAIL(context, RETINO_UNSUPPORTED, "%s: %s is not a list of at most %d numbers",
                       path, name, RETINO_MAX_COLUMNS));
    *out = (list){RT_NEW(context, arena, double, count), count};
    RT_TRY(arena->status);
    for (double *next = out->values; source->position < source->rows;
         next += block.rows * source->columns) {
        RT_TRY(rt_source_next(context, source, source->rows, &block));
        rt_to_doubles(source->type, block.data, block.rows * source->columns, next);
    }
cleanup:
    retino_source_free(source);
    return status;
}

static retino_status read_lists(retino_context *context, rt_arena *arena, const char *path,
                                list *lists) {
    static const char *const names[] = {"chanMap", "xcoords", "ycoords", "kcoords", "connected"};
    for (int i = 0; i < LISTS; i++) {
        retino_status status = read_list(context, arena, path, names[i], &lists[i]);
        if (status == RETINO_BAD_INPUT && i == SHANKS && !lists[i].values)
            status = read_list(context, arena, path, "shankInd", &lists[i]);
        if (status == RETINO_BAD_INPUT && i >= SHANKS && !lists[i].values)
            continue;
        if (status == RETINO_BAD_INPUT && !lists[i].values)
            return RT_FAIL(context, status,
                           "%s is a MATLAB file in which '%s' cannot be read; Kilosort's "
                           "chanMap.mat has the lists chanMap, xcoords and ycoords",
                           path, names[i]);
        RT_CHECK(status);
        if (lists[i].count != lists[CHANNELS].count)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: %s has %" PRId64 " entries, but chanMap has %" PRId64, path,
                           names[i], lists[i].count, lists[CHANNELS].count);
    }
    return RETINO_OK;
}

static retino_status add_contacts(retino_context *context, const list *lists,
                                  retino_places *probe) {
    rt_name_list unconnected = {0};
    for (int64_t i = 0; i < lists[CHANNELS].count; i++) {
        double channel = lists[CHANNELS].values[i], x = lists[X].values[i], y = lists[Y].values[i];
        bool is_connected = !lists[CONNECTED].values || lists[CONNECTED].values[i] != 0;
        if (!is_connected) {
            char number[32];
            snprintf(number, sizeof number, "%.15g", channel - 1);
            rt_name_list_add(&unconnected, number);
        }
        /* A channel that is no contact, as a sync line, has no place to speak of. */
        if (!is_connected && (isnan(x + y) || (x == 0 && y == 0)))
            continue;
        if (!(channel >= 1))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, entry %" PRId64 ": chanMap counts from 1, but has %g", probe->name,
                           i + 1, channel);
        RT_CHECK(rt_add_probe_contact(context, probe, i + 1, channel - 1,
                                      lists[SHANKS].values ? lists[SHANKS].values[i] : 0, x, y));
        if (!is_connected)
            rt_record_at(probe, probe->count - 1)->number = NAN;
    }
    if (unconnected.count > 0)
        rt_note(context, RETINO_NOTE,
                "%s marks channels as not connected, which a check sets aside (from 0): %s",
                probe->name, rt_name_list_text(&unconnected));
    return RETINO_OK;
}

retino_status rt_read_channel_map(retino_context *context, const char *path,
                                  retino_places **places) {
    retino_status status;
    rt_arena arena = {0};
    list lists[LISTS] = {{0}};
    RT_TRY(read_lists(context, &arena, path, lists));
    *places = rt_new_probe(context, path, "entry");
    status = *places ? add_contacts(context, lists, *places) : RETINO_NO_MEMORY;
cleanup:
    rt_arena_free(&arena);
    return status;
}
