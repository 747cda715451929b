#include "io/places/rewiring.h"

#include "numeric/ranking.h"

#include <math.h>

#define WIRING "device_channel_indices"

typedef struct rewiring {
    const rt_layout *layout;
    int64_t contacts, channels;
    int64_t *channel_at; /* each contact of all the probes; -1 for none */
    bool *is_seen;       /* each channel */
    rt_keyed *order;
    int failed; /* Jansson's setters take NULL for a value and fail, so one test covers all */
} rewiring;

static size_t count_contacts(const json_t *probe) {
    return json_array_size(json_object_get(probe, "contact_positions"));
}

static void reorder_lists(rewiring *self, json_t *object, const char *prefix, size_t count) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const json_t *list = json_object_iter_value(at);
        if (json_array_size(list) != count ||
            strncmp(json_object_iter_key(at), prefix, strlen(prefix)) != 0)
            continue;
        json_t *ordered = json_array();
        for (size_t i = 0; i < count; i++)
            self->failed |=
                json_array_append(ordered, json_array_get(list, (size_t)self->order[i].index));
        self->failed |= json_object_iter_set_new(object, at, ordered);
    }
}

/* A check leaves a channel that it did not see on its contact, unless another has moved there. */
static void rewire(rewiring *self, json_t *probe, const int64_t *channel_at) {
    size_t count = count_contacts(probe);
    for (size_t i = 0; i < count; i++) {
        const json_t *given = json_array_get(json_object_get(probe, WIRING), i);
        int64_t old = json_is_integer(given) ? json_integer_value(given) : -1;
        bool stays = self->layout->is_checked_map && channel_at[i] < 0 && old >= 0 &&
                     old < self->channels && !self->is_seen[old];
        self->order[i] = (rt_keyed){(uint64_t)(stays ? old : channel_at[i]), (int64_t)i};
    }
    rt_sort_keyed(self->order, (int64_t)count);
    json_t *wiring = json_array();
    for (size_t i = 0; i < count; i++)
        self->failed |= json_array_append_new(wiring, json_integer((json_int_t)self->order[i].key));
    self->failed |= json_object_set_new(probe, WIRING, wiring);
    reorder_lists(self, probe, "contact_", count);
    reorder_lists(self, probe, "shank_ids", count);
    reorder_lists(self, json_object_get(probe, "contact_annotations"), "", count);
}

static void list_channels(rewiring *self) {
    const rt_layout *layout = self->layout;
    memset(self->channel_at, -1, sizeof *self->channel_at * (size_t)self->contacts);
    for (int64_t column = 0; column < layout->columns; column++) {
        int32_t site = layout->site[column];
        self->is_seen[rt_column_number(layout, column)] = true;
        if (site >= 0 && site < self->contacts && !isnan(layout->positions[column * layout->axes]))
            self->channel_at[site] = rt_column_number(layout, column);
    }
}

json_t *rt_rewire_probes(retino_context *context, const rt_layout *layout) {
    json_t *document = json_loads(layout->probe, 0, NULL);
    const json_t *probes = json_object_get(document, "probes");
    rewiring self = {layout, .channels = RT_MAX(layout->columns, layout->input_columns)};
    for (size_t i = 0; i < json_array_size(probes); i++)
        self.contacts += (int64_t)count_contacts(json_array_get(probes, i));
    rt_arena arena = {0};
    self.channel_at = RT_NEW(context, &arena, int64_t, self.contacts);
    self.is_seen = RT_NEW(context, &arena, bool, self.channels);
    self.order = RT_NEW(context, &arena, rt_keyed, self.contacts);
    self.failed = arena.status != RETINO_OK;
    if (!self.failed)
        list_channels(&self);
    for (size_t i = 0, first = 0; !self.failed && i < json_array_size(probes); i++) {
        rewire(&self, json_array_get(probes, i), self.channel_at + first);
        first += count_contacts(json_array_get(probes, i));
    }
    json_object_del(document, "global_contact_order");
    rt_arena_free(&arena);
    if (self.failed)
        json_decref(document);
    return self.failed ? NULL : document;
}
