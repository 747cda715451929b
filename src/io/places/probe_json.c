/* Probes as probeinterface and Kilosort 4 save them. Both count channels from 0. */
#include "io/places/places_files.h"
#include "io/text/json.h"

#include <math.h>
#include <stdlib.h>

static retino_status read_number(retino_context *context, const retino_places *places,
                                 const rt_place_record *entry, const char *key, const json_t *item,
                                 double *value) {
    *value = json_number_value(item);
    if (!json_is_number(item) || fabs(*value) > RT_LARGEST_COORDINATE)
        return RT_FAIL_AT(context, places, entry, "%s has no number of at most 1e9 for it", key);
    return RETINO_OK;
}

static retino_status read_contact(retino_context *context, const json_t *probe, size_t index,
                                  retino_places *places, rt_place_record *entry) {
    const json_t *position = json_array_get(json_object_get(probe, "contact_positions"), index);
    const json_t *wiring = json_object_get(probe, "device_channel_indices");
    size_t axes = json_array_size(position);
    if (axes < 2 || axes > RT_PLACE_AXES ||
        (places->count > 1 && (int)axes != places->axes[RT_POINTS]))
        return RT_FAIL_AT(context, places, entry,
                          "contact_positions must all have 2 coordinates, or all 3");
    places->axes[RT_POINTS] = (int)axes;
    for (size_t axis = 0; axis < axes; axis++)
        RT_CHECK(read_number(context, places, entry, "contact_positions",
                             json_array_get(position, axis), &entry->at[RT_POINTS][axis]));
    if (json_is_array(wiring)) {
        places->has_numbers = true;
        RT_CHECK(read_number(context, places, entry, "device_channel_indices",
                             json_array_get(wiring, index), &entry->number));
        entry->number = entry->number == -1 ? NAN : entry->number; /* not wired */
    }
    const char *side =
        json_string_value(json_array_get(json_object_get(probe, "contact_sides"), index));
    entry->is_on_back = side && strcmp(side, "back") == 0;
    const char *id =
        json_string_value(json_array_get(json_object_get(probe, "contact_ids"), index));
    entry->site = id && *id ? rt_copy_text(context, &places->arena, id) : NULL;
    return places->arena.status;
}

/* `shanks` is the least number that no earlier probe has. This one's go on from there if they must.
 */
static retino_status read_one_probe(retino_context *context, const json_t *probe,
                                    retino_places *places, int32_t *shanks) {
    retino_status status = RETINO_OK;
    rt_arena arena = {0};
    int32_t count = (int32_t)json_array_size(json_object_get(probe, "contact_positions")),
            least = INT32_MAX;
    const char **names = RT_NEW(context, &arena, const char *, count);
    int32_t *own = RT_NEW(context, &arena, int32_t, count);
    RT_TRY(arena.status);
    const char *units = json_string_value(json_object_get(probe, "si_units"));
    if (units && places->units && strcmp(units, places->units) != 0)
        RT_TRY(
            RT_FAIL(context, RETINO_BAD_INPUT, "%s: its probes differ in si_units", places->name));
    if (units)
        places->units = rt_copy_text(context, &places->arena, units);
    for (int32_t i = 0; i < count; i++) {
        names[i] =
            json_string_value(json_array_get(json_object_get(probe, "shank_ids"), (size_t)i));
        names[i] = names[i] ? names[i] : "";
    }
    RT_TRY(rt_number_shanks(context, names, count, own));
    for (int32_t i = 0; i < count; i++)
        least = RT_MIN(least, own[i]);
    int64_t shift = RT_MAX(*shanks - least, 0);
    for (int32_t i = 0; i < count; i++) {
        rt_place_record *entry;
        RT_TRY(rt_places_add(context, places, places->count, &entry));
        RT_TRY(read_contact(context, probe, (size_t)i, places, entry));
        entry->shank = (int32_t)fmin((double)(own[i] + shift), RT_LARGEST_COORDINATE);
        *shanks = RT_MAX(*shanks, entry->shank + 1);
        places->has_shanks |= entry->shank != 0;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

static retino_status read_kilosort(retino_context *context, const json_t *document,
                                   retino_places *places) {
    static const char *const keys[] = {"chanMap", "xc", "yc", "kcoords"};
    places->axes[RT_POINTS] = 2;
    places->has_numbers = true;
    places->has_shanks = json_object_get(document, "kcoords") != NULL;
    for (size_t i = 0; i < json_array_size(json_object_get(document, "chanMap")); i++) {
        rt_place_record *entry;
        double shank = 0;
        RT_CHECK(rt_places_add(context, places, places->count, &entry));
        double *values[] = {&entry->number, entry->at[RT_POINTS], entry->at[RT_POINTS] + 1, &shank};
        for (int key = 0; key < 3 + places->has_shanks; key++)
            RT_CHECK(read_number(context, places, entry, keys[key],
                                 json_array_get(json_object_get(document, keys[key]), i),
                                 values[key]));
        entry->shank = (int32_t)shank;
    }
    return RETINO_OK;
}

/* So that a corrected probe can keep all that we do not read. */
static retino_status keep_document(retino_context *context, const json_t *document,
                                   retino_places *places) {
    char *text = json_dumps(document, JSON_COMPACT);
    if (!text)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    places->probe = rt_copy_text(context, &places->arena, text);
    free(text);
    return places->arena.status;
}

retino_status rt_read_probe_json(retino_context *context, rt_stream *stream, retino_places **out) {
    retino_status status;
    json_t *document;
    retino_places *places = *out = rt_places_new(context, stream->name, "contact");
    if (!places)
        return RETINO_NO_MEMORY;
    RT_TRY(rt_read_json(context, stream, &document));
    places->counts_from_zero = true;
    const json_t *probes = json_object_get(document, "probes");
    int32_t shanks = 0;
    for (size_t i = 0; i < json_array_size(probes); i++)
        RT_TRY(read_one_probe(context, json_array_get(probes, i), places, &shanks));
    RT_TRY((probes ? keep_document : read_kilosort)(context, document, places));
    if (places->count == 0)
        status = RT_FAIL(context, RETINO_BAD_INPUT,
                         "%s has neither probeinterface's contact_positions nor Kilosort's chanMap",
                         places->name);
cleanup:
    json_decref(document);
    return status;
}
